import { hasSqlDetails, scanSync } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import type { TextRange } from "../model/range.ts";
import { Refusal } from "../model/refusal.ts";

export interface Token extends TextRange {
  text: string;
  /** The text in lower case, to compare with keywords. */
  word: string;
}

const encoder = new TextEncoder();

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** Matches every kind of quote and comment, so that only the backticks outside of them are found. */
const quotedParts =
  /--.*|\/\*[\s\S]*?(?:\*\/|$)|\$(\w*)\$[\s\S]*?(?:\$\1\$|$)|\be'(?:[^'\\]|\\[\s\S])*'?|'[^']*'?|"[^"]*"?|`([^`"\n]+)`|[\u00a0\ufeff]/gi;

/** Flink's and ksqlDB's `name` becomes "name", and a web page's hard spaces plain ones. No position moves. */
function withPostgresQuotes(text: string): string {
  return text.replace(quotedParts, (part, _tag, name?: string) => {
    if (name !== undefined) return `"${name}"`;
    return /^\s$/.test(part) ? " " : part;
  });
}

/** The tokens without comments. If the scanner stops at a fault, those before it. */
export function tokenize(written: string): { tokens: Token[]; fault?: Refusal } {
  const text = withPostgresQuotes(written);
  const stopAt = (fault: Refusal) => ({ tokens: tokenize(text.slice(0, fault.location)).tokens, fault });
  const nul = text.indexOf("\0");
  if (nul >= 0) return stopAt(new Refusal(nul, "The text has a NUL character.", "Save it as UTF-8."));
  try {
    return { tokens: scanTokens(text) };
  } catch (error) {
    if (error instanceof Refusal) return stopAt(error);
    if (!hasSqlDetails(error)) throw error;
    const before = [...text].slice(0, error.sqlDetails?.cursorPosition).join("");
    const cause = error.message.replace(/ at or near [\s\S]*/, "");
    const remedy = cause.startsWith("unterminated") ? "Close it." : "Check how it is spelt.";
    const location = Math.min(before.length, text.length - 1);
    return stopAt(new Refusal(location, `This can't be read: ${cause}.`, remedy));
  }
}

function scanTokens(text: string): Token[] {
  if (text.trim() === "") return [];
  // The scanner counts UTF-8 bytes.
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    for (let left = character < "\x80" ? 1 : byteLength(character); left > 0; left--) offsets.push(offset);
    offset += character.length;
  }
  return scanSync(text).tokens.flatMap(({ start, end, tokenName }) => {
    const [from, to] = [offsets[start] ?? offset, offsets[end] ?? offset];
    const own = text.slice(from, to);
    if (!tokenName.endsWith("_COMMENT")) return { from, to, text: own, word: own.toLowerCase() };
    // Flink's other hints only choose a plan, but this one changes what is read.
    if (/^\/\*\+.*\bOPTIONS\s*\(/is.test(own)) {
      throw new Refusal(
        from,
        "A hint can't set a table's options.",
        "Put them in the WITH of its CREATE TABLE.",
      );
    }
    return [];
  });
}

export function splitStatements(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ";") statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((statement) => statement.length > 0);
}

/** For the index of each opening parenthesis, that of its closing one. */
export function matchParentheses(tokens: Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const [index, { text, from }] of tokens.entries()) {
    if (text === "(" && open.push(index) > sqlLimits.nesting) {
      const cause = `Parentheses are nested deeper than the limit of ${sqlLimits.nesting}.`;
      throw new Refusal(from, cause, "Move inner queries into views.");
    }
    if (text === ")") closers.set(open.pop() ?? -1, index);
  }
  const unclosed = tokens[open.at(-1) ?? -1];
  if (unclosed) throw new Refusal(unclosed.from, "This parenthesis is never closed.", "Add the missing ).");
  return closers;
}

/** A name without its quotes, in the letter case in which it was written. */
export function spellingOf({ text }: Pick<Token, "text">): string {
  return /^["']/.test(text) ? text.slice(1, -1).replaceAll(text.charAt(0).repeat(2), text.charAt(0)) : text;
}

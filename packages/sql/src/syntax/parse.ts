import { quote } from "@casement/topology";
import { hasSqlDetails, type Node, parseSync } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import { adviceAt } from "./advice.ts";
import { type AsOf, rewriteDialects } from "./dialects.ts";
import { byteLength, spellingOf, type Token } from "./tokens.ts";

export interface Statement {
  /** Each `location` in it is a position in the user's text. */
  node: Node;
  location: number;
  asOf: ReadonlyMap<number, AsOf>;
  /** The name at a position as it was written. The parser puts names in lower case, and JSON's fields aren't. */
  spellingAt(location: number): string | undefined;
}

export function parseStatement(written: Token[]): Statement {
  const { tokens, asOf } = rewriteDialects(written);
  const location = written[0]?.from ?? 0;
  const positions = new Map<number, number>();
  // The tree leaves out a position of 0, so the text starts with a space.
  let bytes = 1;
  for (const { text, from } of tokens) {
    positions.set(bytes, from);
    bytes += byteLength(text) + 1;
  }
  const node = parseTokens(tokens, written);
  const unattached = new Map(asOf);
  const visit = (part: object, around: number, depth: number) => {
    if (depth > sqlLimits.treeDepth) throw tooDeep(around);
    // A part without a position of its own gets that of the part around it.
    const own = "location" in part ? (positions.get(Number(part.location)) ?? around) : around;
    if ("location" in part) part.location = own;
    if ("relname" in part) unattached.delete(own);
    for (const inner of Object.values(part))
      if (typeof inner === "object" && inner !== null) visit(inner, own, depth + 1);
  };
  visit(node, location, 0);
  for (const { location } of unattached.values()) {
    const remedy = "Write JOIN rates FOR SYSTEM_TIME AS OF o.at AS r.";
    throw new Refusal(location, "FOR SYSTEM_TIME AS OF must follow the name of a table.", remedy);
  }
  const spellings = new Map(written.map((token) => [token.from, spellingOf(token)]));
  return { node, location, asOf, spellingAt: (at) => spellings.get(at) };
}

function parseTokens(tokens: Token[], written: Token[]): Node {
  let cursor = 0;
  let cause = "syntax error";
  try {
    const node = parseSync(` ${tokens.map(({ text }) => text).join(" ")} `).stmts?.[0]?.stmt;
    if (node) return node;
  } catch (error) {
    if (!hasSqlDetails(error)) throw error;
    cursor = (error.sqlDetails?.cursorPosition ?? 0) - 1;
    cause = error.message;
  }
  if (/^(stack depth|memory exhausted)/.test(cause)) throw tooDeep(written[0]?.from ?? 0);
  // An error's position counts characters, not bytes.
  const culprit = tokens.find(({ text }) => {
    cursor -= [...text].length + 1;
    return cursor < 0;
  });
  const index = culprit ? written.findIndex(({ from }) => from === culprit.from) : written.length;
  const { from = 0, text = "" } = written[index] ?? written.at(-1) ?? {};
  const unexpected = culprit ? `${quote(text)} isn't expected here.` : "The statement ends too early.";
  const message = cause.startsWith("syntax error") ? unexpected : `Postgres' parser says: ${cause}.`;
  throw new Refusal(from, message, adviceAt(written, index));
}

function tooDeep(location: number): Refusal {
  const cause = `The statement is nested deeper than the limit of ${sqlLimits.treeDepth} levels.`;
  return new Refusal(location, cause, "Move parts of it into views.");
}

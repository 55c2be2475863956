// Reads the regular expressions that mean the same to Postgres and to RE2, or can be spelt so that they do.

import { quote } from "@casement/topology";
import { refuse } from "../code/refuse.ts";

/** Alternatives, each a sequence. */
export type Branches = Term[][];

export interface Term {
  atom:
    | { kind: "character" | "anchor"; source: string }
    | { kind: "group"; captures: boolean; branches: Branches };
  /** As it is written, or empty. */
  quantifier: string;
  min: number;
  max: number;
  isLazy: boolean;
}

/** RE2's classes know only ASCII, and Postgres' all letters. Both JavaScript and RE2 read these. */
const classes = new Map(
  Object.entries({
    "\\d": "0-9",
    "\\w": String.raw`\p{L}0-9_`,
    "\\s": String.raw`\t-\r\p{Z}`,
    "[:digit:]": "0-9",
    "[:xdigit:]": "0-9A-Fa-f",
    "[:alpha:]": String.raw`\p{L}`,
    "[:alnum:]": String.raw`\p{L}0-9`,
    "[:upper:]": String.raw`\p{Lu}`,
    "[:lower:]": String.raw`\p{Ll}`,
    "[:space:]": String.raw`\t-\r\p{Z}`,
  }),
);

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function unsupported(part: string): never {
  return refuse(
    `${quote(part)} isn't supported in a regular expression.`,
    "Use characters, classes, groups, ^ and $. There are no back references, look-around or word boundaries.",
  );
}

function escaped(token: string): string {
  if (/^\\[nrtfv]$/.test(token)) return token;
  return /^\\[^\p{L}\d]$/su.test(token) ? escapeRegex(token.slice(1)) : unsupported(token);
}

function bracket(token: string): string {
  const [, opening = "", inside = ""] = /^(\[\^?)(.*)\]$/s.exec(token) ?? [];
  const members = inside.replace(/\[([:.=]).*?\1\]|\\.|[[\]]/gsu, (part) => {
    if (part === "\\-") return part;
    return classes.get(part) ?? (part.length === 1 ? `\\${part}` : escaped(part));
  });
  return `${opening}${members}]`;
}

function characterOf(token: string): string {
  if (token === "." || token === "\\d" || token === "\\D") return token;
  if (token.length > 1 && token.startsWith("[")) return bracket(token);
  if (!token.startsWith("\\")) return "[*+?".includes(token) ? unsupported(token) : escapeRegex(token);
  const members = classes.get(token.toLowerCase());
  return members ? `[${token === token.toLowerCase() ? "" : "^"}${members}]` : escaped(token);
}

const tokenPattern = /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\.|\(\?.?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;

export function readRegex(source: string): Branches {
  const tokens = (source.match(tokenPattern) ?? []).reverse();
  const readTerm = (token: string): Term => {
    const once = { quantifier: "", min: 1, max: 1, isLazy: false };
    if (token === "^" || token === "$") return { ...once, atom: { kind: "anchor", source: token } };
    if (/^(?:\(\?(?!:)|[*+?]|\{\d)/.test(token)) unsupported(token);
    const atom: Term["atom"] = token.startsWith("(")
      ? { kind: "group", captures: token === "(", branches: readBranches(true) }
      : { kind: "character", source: characterOf(token) };
    const [quantifier, mark, least, comma, most, lazy] =
      /^(?:([*+?])|\{(\d+)(,)?(\d*)\})(\?)?$/.exec(tokens.at(-1) ?? "") ?? [];
    if (quantifier === undefined) return { ...once, atom };
    tokens.pop();
    const min = Number(least ?? mark === "+");
    const max = mark === "?" ? 1 : mark || comma ? Number(most || Infinity) : min;
    return { atom, quantifier, min, max, isLazy: lazy !== undefined };
  };
  const readBranches = (isInGroup: boolean): Branches => {
    const branches: Branches = [[]];
    for (let token = tokens.pop(); token !== (isInGroup ? ")" : undefined); token = tokens.pop()) {
      if (token === undefined || token === ")")
        refuse(
          "The regular expression's parentheses don't pair up.",
          "Write \\( or \\) for the character itself.",
        );
      if (token === "|") branches.push([]);
      else branches.at(-1)?.push(readTerm(token));
    }
    return branches;
  };
  return readBranches(false);
}

export function writeRegex(branches: Branches): string {
  const write = ({ atom, quantifier }: Term) =>
    (atom.kind === "group" ? `(${atom.captures ? "" : "?:"}${writeRegex(atom.branches)})` : atom.source) +
    quantifier;
  return branches.map((terms) => terms.map(write).join("")).join("|");
}

export function allTerms(branches: Branches): Term[] {
  return branches
    .flat()
    .flatMap((term) => [term, ...(term.atom.kind === "group" ? allTerms(term.atom.branches) : [])]);
}

export function countGroups(branches: Branches): number {
  return allTerms(branches).filter(({ atom }) => atom.kind === "group" && atom.captures).length;
}

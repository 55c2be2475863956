import { limits, quote, regexFault } from "@casement/topology";
import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, quoteText } from "../code/syntax.ts";
import { strictTest } from "../code/truth.ts";
import { sharing, writtenText } from "../code/values.ts";
import { allTerms, countGroups, readRegex, writeRegex } from "./regex-tree.ts";
import { findsSameMatch } from "./same-match.ts";

/** The code for a regular expression of RE2's. */
export function regexCode(regex: string): string {
  const fault = regexFault(regex);
  return fault
    ? refuse(`The pattern can't be used: ${fault}.`, "Mend it, or split it into several.")
    : quoteText(regex);
}

export interface Regex {
  /** RE2's, such as `(?i)`. */
  flags: string;
  source: string;
  groups: number;
}

/** `wanted` says whether it matters which text is matched, or only that some is. */
export function regexOf(pattern: Scalar, flags: string, wanted: "text" | "test"): Regex {
  const written = writtenText(pattern, "regular expression");
  if (!/^i?$/.test(flags))
    refuse(`The flags ${quote(flags)} aren't supported here.`, "Use 'i', and in regexp_replace also 'g'.");
  if (written.length > limits.patternLength) regexCode(written);
  const ignoreCase = flags === "i" || written.startsWith("(?i)");
  const tree = readRegex(written.replace(/^\(\?i\)/, ""));
  const source = writeRegex(tree);
  regexCode(source);
  if (wanted === "text" && !findsSameMatch(tree, ignoreCase)) {
    refuse(
      `${quote(written)} can match in several ways at one place, and Postgres may choose another than Casement.`,
      "Leave one way to go on, as with [^,]* in place of .* or .*?, or put the longer of two alternatives first.",
    );
  }
  // Postgres' dot also matches a line break.
  const hasDot = allTerms(tree).some(({ atom }) => atom.kind === "character" && atom.source === ".");
  const letters = `${ignoreCase ? "i" : ""}${hasDot ? "s" : ""}`;
  return { flags: letters && `(?${letters})`, source, groups: countGroups(tree) };
}

export function matchesRegex(text: Scalar, pattern: Scalar, flags: string): Scalar {
  const regex = regexOf(pattern, flags, "test");
  return sharing([text], (value) =>
    strictTest([value], call("matches", value.code, regexCode(regex.flags + regex.source))),
  );
}

import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, infix, quoteText } from "../code/syntax.ts";
import { strictTest } from "../code/truth.ts";
import { sharing } from "../code/values.ts";
import { regexCode } from "./regex.ts";
import { escapeRegex } from "./regex-tree.ts";

const [anyText, anyCharacter] = [Symbol("%"), Symbol("_")];
type Piece = string | symbol;

export function like(text: Scalar, pattern: string, escapeMark: string, ignoreCase: boolean): Scalar {
  if ([...escapeMark].length > 1) refuse("ESCAPE takes one character.", "Write ESCAPE '!'.");
  const pieces = piecesOf(pattern, escapeMark).map((piece) =>
    ignoreCase && typeof piece === "string" ? piece.toLowerCase() : piece,
  );
  return sharing([text], (value) =>
    strictTest([value], testFor(ignoreCase ? call("lower", value.code) : value.code, pieces)),
  );
}

function piecesOf(pattern: string, escapeMark: string): Piece[] {
  const pieces: Piece[] = [];
  let isEscaped = false;
  for (const character of pattern) {
    const last = pieces.at(-1);
    const isMark: boolean = !isEscaped && character === escapeMark;
    if (isEscaped || (!isMark && character !== "%" && character !== "_")) {
      if (typeof last === "string") pieces[pieces.length - 1] = last + character;
      else pieces.push(character);
    } else if (!isMark && (character === "_" || last !== anyText))
      pieces.push(character === "_" ? anyCharacter : anyText);
    isEscaped = isMark;
  }
  if (isEscaped) refuse("A LIKE pattern can't end with its escape character.", "Write that character twice.");
  return pieces;
}

function testFor(code: string, pieces: Piece[]): string {
  const [isOpenBefore, isOpenAfter] = [pieces[0] === anyText, pieces.at(-1) === anyText];
  const middle = pieces.slice(Number(isOpenBefore), isOpenAfter ? -1 : undefined);
  const [only = ""] = middle;
  if (middle.length <= 1 && typeof only === "string") {
    if (!isOpenBefore && !isOpenAfter) return infix(code, "==", quoteText(only));
    return call(isOpenBefore ? (isOpenAfter ? "contains" : "endsWith") : "startsWith", code, quoteText(only));
  }
  const regex = middle.map((piece) =>
    typeof piece === "string" ? escapeRegex(piece) : piece === anyText ? ".*" : ".",
  );
  return call(
    "matches",
    code,
    regexCode(`(?s)${isOpenBefore ? "" : "^"}${regex.join("")}${isOpenAfter ? "" : "$"}`),
  );
}

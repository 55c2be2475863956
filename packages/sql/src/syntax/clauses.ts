import type { TextRange } from "../model/range.ts";
import type { Token } from "./tokens.ts";

const clauseStarts = /^(?:select|from|where|group|having|order|limit|offset|fetch|union|intersect|except)$/;
const joinWords = /^(?:join|left|right|full|inner|cross|natural|outer)$/;

/** For the position of each token, the clause that it stands in. A clause includes its subqueries, which have their own too. */
export function clausesOf(statement: Token[]): Map<number, TextRange> {
  const clauses = new Map<number, TextRange>();
  /** One for each open parenthesis. In those of a call, FROM and ORDER BY start no clause. */
  const levels: { clause?: TextRange; isQuery: boolean }[] = [{ isQuery: true }];
  for (const [index, { word, from, to }] of statement.entries()) {
    const [before = "", after = ""] = [statement[index - 1]?.word, statement[index + 1]?.word];
    if (word === ")" && levels.length > 1) levels.pop();
    const level = levels.at(-1) ?? { isQuery: true };
    const startsJoin = joinWords.test(word) && !joinWords.test(before) && (word === "join" || after !== "(");
    const isStart = startsJoin || (clauseStarts.test(word) && before !== "distinct" && before !== ".");
    if (level.clause === undefined || (level.isQuery && isStart)) level.clause = { from, to };
    for (const { clause } of levels) if (clause) clause.to = to;
    clauses.set(from, level.clause);
    if (word === "(") {
      const isQuery = after === "select" || after === "with";
      levels.push({ isQuery, clause: isQuery ? undefined : level.clause });
    }
  }
  return clauses;
}

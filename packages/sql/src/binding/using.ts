import type { JoinExpr } from "libpg-query";
import type { Field } from "../plan/plan.ts";
import { wordsOf } from "../scalars/index.ts";
import { coalesce, compare } from "./expressions.ts";
import { type Names, named } from "./names.ts";

/** The columns of USING or NATURAL come first, and once. */
export function bindUsing(left: Names, right: Names, join: JoinExpr, location: number) {
  const common = left.fields.map(({ name }) => name).filter((name) => named(right.fields, name).length > 0);
  const pairs = (join.isNatural ? common : wordsOf(join.usingClause)).map((name) => {
    const [a, b] = [left.find([name], location), right.find([name], location)];
    if (!a || !b) throw (a ? right : left).unknown([name], location);
    return { name, a, b };
  });
  const merged = pairs.map(({ name, a, b }): Field => {
    if (join.jointype === "JOIN_FULL" || a.value.type.name !== b.value.type.name)
      return { name, value: coalesce(a.value, b.value) };
    return join.jointype === "JOIN_RIGHT" ? b : a;
  });
  const others = [...left.fields, ...right.fields].filter(
    (one) => !pairs.some(({ a, b }) => one === a || one === b),
  );
  return {
    fields: [...merged, ...others],
    conditions: pairs.map(({ a, b }) => compare("=", a.value, b.value)),
  };
}

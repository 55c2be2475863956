import type { Scalar, SqlType } from "../model/types.ts";
import { locating } from "./code/refuse.ts";
import { assign, widen } from "./types/casts.ts";
import { commonTypeOf } from "./types/common.ts";

export { fieldExpression as quoteField } from "@casement/topology";
export { allOf, anyOf, choose, infix, list, plus, quoteText } from "./code/syntax.ts";
export { wordsOf } from "./code/tree.ts";
export { whenTrue } from "./code/truth.ts";
export { defaultName } from "./default-name.ts";
export { intervalDuration, intervalMs } from "./durations.ts";
export { type SqlFunction, sqlFunctions } from "./functions/index.ts";
export { type Scope, translate, translateCondition } from "./translate.ts";
export { readColumn } from "./types/columns.ts";
export { describeType, typeOf } from "./types/names.ts";
export { showValue } from "./types/text.ts";

/** Converts as Postgres does without a cast: among operands, or with "assignment" into a column of an INSERT. */
export function coerce(
  value: Scalar,
  type: SqlType,
  location: number,
  context: "implicit" | "assignment" = "implicit",
): Scalar {
  return locating(location, () => (context === "implicit" ? widen(value, type) : assign(value, type)));
}

/** The type of a UNION's column, or of both sides of a join's key. Text if all are unknown. */
export function commonType(types: SqlType[], location: number): SqlType {
  return locating(location, () => commonTypeOf(types));
}

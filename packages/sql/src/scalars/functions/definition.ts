import type { Scalar, SqlType } from "../../model/types.ts";
import { call } from "../code/syntax.ts";
import { derived, orInvalid, sharing } from "../code/values.ts";
import { types } from "../types/names.ts";

/** What an argument may be: a type that it is widened to, any array, or anything. */
export const kinds = { ...types, array: null, any: null };
export type Kind = keyof typeof kinds;

/** One form of a function. Of several with one name, the first that takes the arguments is used. */
export interface Definition {
  /** As in `substr(text, start, count?)`. A last parameter with `...` repeats. */
  signature: string;
  takes: Kind[];
  /** Left out where another form's help covers this one. */
  help?: string;
  /** It may use an argument several times, and must give null for a null one where Postgres does. */
  translate(...args: Scalar[]): Scalar;
}

export function define(
  signature: string,
  takes: Kind[],
  help: string | null,
  translate: Definition["translate"],
): Definition {
  return { signature, takes, translate, ...(help !== null && { help }) };
}

/** For code that is null exactly when an argument is. */
export function giving(type: SqlType, write: (...args: string[]) => string): Definition["translate"] {
  return (...args) => derived(write(...args.map(({ code }) => code)), type, args);
}

/** For a function of Casement's that means the same. */
export function sameAs(name: string, type: SqlType): Definition["translate"] {
  return giving(type, (...args) => call(name, ...args));
}

/** For code that also gives null where Postgres raises an error. */
export function partial(
  type: SqlType,
  reason: string,
  write: (...args: string[]) => string,
): Definition["translate"] {
  return (...args) =>
    sharing(args, (first, ...others) => ({
      code: orInvalid(write(first.code, ...others.map(({ code }) => code)), reason, first, ...others),
      type,
      isNullable: true,
    }));
}

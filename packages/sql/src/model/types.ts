/**
 * The type of a column or an expression, and how a record holds its values:
 * a timestamp or a date as epoch milliseconds in UTC, an interval as milliseconds, and all else as its JSON.
 */
export type SqlType =
  | { name: "boolean" | "double" | "date" | "interval" | "json" }
  /** Without `bits`, a BIGINT. */
  | { name: "integer"; bits?: 16 | 32 | 64 }
  /** `scale` is the number of decimals that Postgres shows, where all values have the same. */
  | { name: "numeric"; precision?: number; scale?: number }
  | { name: "text"; length?: number }
  /** `precision` is the number of decimals of a second, where that is less than 3. */
  | { name: "timestamp"; hasZone?: boolean; precision?: number }
  | { name: "array"; of: SqlType }
  /** A quoted literal or NULL, which takes the type that its place asks for. */
  | { name: "unknown" };

/** A value that is worked out from one record. Don't spread one to change its code: the optional members describe that code. */
export interface Scalar {
  /** An expression of Casement's language, which gives null where SQL gives NULL. */
  code: string;
  type: SqlType;
  isNullable: boolean;
  /** Of a boolean: shorter code for asking only whether it is TRUE, or only whether it is FALSE. */
  tests?: { isTrue: string; isFalse: string };
  /** Of an array: quicker code for single items. */
  items?: string[];
  /** Of an interval on its way to a sum with a time: its months, which `code` leaves out. */
  months?: number;
  /** Of a time that arithmetic gave: the same without the check of its year, which a comparison doesn't need. */
  unchecked?: { code: string; isNullable: boolean };
}

/**
 * The type of a column or an expression, and how a record holds its values:
 * a timestamp or a date as epoch milliseconds in UTC, an interval as milliseconds, and all else as its JSON.
 */
export type SqlType =
  | {
      name:
        | "boolean"
        | "integer"
        | "numeric"
        | "double"
        | "text"
        | "timestamp"
        | "date"
        | "interval"
        | "json";
    }
  | { name: "array"; of: SqlType }
  /** A quoted literal or NULL, which takes the type that its place asks for. */
  | { name: "unknown" };

/** A value that is worked out from one record. */
export interface Scalar {
  /** An expression of Casement's language, which gives null where SQL gives NULL. */
  code: string;
  type: SqlType;
  isNullable: boolean;
}

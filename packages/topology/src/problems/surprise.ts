import type { Fix } from "./fix.ts";

export type SurpriseKind =
  /** An operand that was not null had a type that its operator, function or aggregate can't use. */
  | "wrong-type"
  /** A field that a node names, and that no record had. */
  | "missing-field"
  /** Records of a join that found no partner. */
  | "no-match"
  /** Records that an inner table join left out, as the table had no row for them. */
  | "table-miss"
  /** Records that reached a join after their partners may have been forgotten, or a dedup too late to be remembered. */
  | "out-of-order"
  /** Records that a flatten left out, as their list had no items. */
  | "invalid"
  | "no-items"
  /** Records for which an expression gave null, as it went past a limit. */
  | "limit"
  /** Groups that `forgetAfter` has freed. */
  | "forgotten"
  /** On Kafka Streams, records that are not in the partition that their key would have by default. */
  | "misplaced-key"
  /** Records whose time lies outside the topology's range. */
  | "outside-range"
  /** A time far from those around it. */
  | "outlier"
  /** Something that the data left open, such as a separator or a time unit. */
  | "guess"
  /** Calls of a script's `punctuate` or `onTimer` that failed. They cost no record, so they are not among the drops. */
  | "script-error"
  /** Any other warning of a connector. */
  | "connector";

/** Something about the data that changes a result, or may, and that is no error. */
export interface Surprise {
  node: string;
  kind: SurpriseKind;
  /** "info" is said calmly: what was done is probably right. */
  level: "info" | "warning";
  /** The field or option that it is about. It comes from the topology and never from the data, so it can be a label. */
  field: string;
  /** How many records it concerns, where it counts any. */
  count?: number;
  /** One value as short text, shown after the message. */
  example?: string;
  /** Whole sentences, ending with the remedy. */
  message: string;
  fix?: Fix;
}

/** A surprise of a node that the receiver already knows. Its fix edits that node, unless it names another. */
export type Finding = Omit<Surprise, "node" | "fix"> & { fix?: Omit<Fix, "node"> & { node?: string } };

export function surpriseAt(node: string, { fix, ...finding }: Finding): Surprise {
  return { node, ...finding, ...(fix && { fix: { node, ...fix } }) };
}

/** What a connector says of one subject, such as the encoding. */
type ConnectorNote = Omit<Finding, "kind" | "field"> & { node: string; subject: string };

export function surpriseOfNote({ node, subject, ...note }: ConnectorNote): Surprise {
  return surpriseAt(node, { kind: note.level === "info" ? "guess" : "connector", field: subject, ...note });
}

/** One line: `warning: node "errors": status was text in 2 records, ...`. */
export function formatSurprise({ level, node, message, example }: Surprise): string {
  const shown = example === undefined ? "" : ` Example: ${example}`;
  return `${level === "info" ? "note" : level}: node ${JSON.stringify(node)}: ${message}${shown}`;
}

/** "1 record", "1,824 records". */
export function countOfRecords(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "record" : "records"}`;
}

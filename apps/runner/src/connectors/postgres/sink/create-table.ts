import { type FieldInfo, groupNames, type Plan, type PlanNode } from "@casement/topology";
import { parseTableName, quoteName, quoteTable } from "../names.ts";
import type { PostgresSinkNode } from "./target.ts";

const WINDOW_BOUNDS = ["windowStart", "windowEnd"];
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d(?:([T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** What is known of the rows from the node that keyed them. */
export interface Origin {
  keyFields: string[];
  /** As SQL, for the fields that come unchanged from a column. */
  types: Map<string, string>;
}

/** A table that takes these fields. It is keyed by `keyFields` if they are among them, and else by the record's key. */
export function createTableStatement(
  node: PostgresSinkNode,
  fields: FieldInfo[],
  { keyFields, types }: Origin,
): string {
  const names = fields.map(({ name }) => name);
  const isKeyedByFields = keyFields.length > 0 && keyFields.every((name) => names.includes(name));
  let keyColumn = node.connector.keyField;
  if (keyColumn === null && node.gives === "table" && !isKeyedByFields) {
    keyColumn = "key";
    while (names.some((name) => name.replaceAll("_", "").toLowerCase() === keyColumn))
      keyColumn = `row${keyColumn}`;
  }
  const keys = keyColumn === null ? keyFields : [keyColumn];
  const lines = [
    ...(keyColumn === null ? [] : [`${quoteName(keyColumn)} text`]),
    ...fields
      .filter(({ name }) => name !== keyColumn)
      .map((field) => `${quoteName(field.name)} ${types.get(field.name) ?? typeFor(field)}`),
    ...(node.gives === "table" ? [`PRIMARY KEY (${keys.map(quoteName).join(", ")})`] : []),
  ];
  return `CREATE TABLE ${quoteTable(parseTableName(node.connector.table))} (\n  ${lines.join(",\n  ")}\n);`;
}

/** A sample can't show that a number is always whole or small, and `numeric` takes any. So does `text` of any value. */
function typeFor({ name, type, example }: FieldInfo): string {
  if (type === "number") return WINDOW_BOUNDS.includes(name) ? "timestamptz" : "numeric";
  if (type === "boolean") return "boolean";
  if (type === "object" || type === "list") return "jsonb";
  const [date, time, zone] = (typeof example === "string" && DATE_AND_TIME.exec(example)) || [];
  if (date === undefined) return "text";
  return zone ? "timestamptz" : time ? "timestamp" : "date";
}

/** The node that gave a table its keys, and the fields that maps have replaced since. Null if that isn't plain. */
export function traceKey(plan: Plan, node: PlanNode): { origin: PlanNode; replaced: string[] } | null {
  const replaced: string[] = [];
  for (let current = node; ; ) {
    const origin = plan.nodes.find(({ id }) => id === current.inputs[0]?.from);
    if (origin === undefined) return null;
    if (origin.type === "map") {
      if (origin.value !== null) return null;
      replaced.push(...origin.set.map(({ name }) => name));
    } else if (origin.type !== "filter" && origin.type !== "route") return { origin, replaced };
    current = origin;
  }
}

/** The fields of a node's rows that make up their key. */
export function keyFieldsOf(node: PlanNode): string[] {
  if (node.type === "aggregate") return groupNames(node);
  const key =
    (node.type === "latest" && !node.keepsAll) || node.type === "source" ? node.key?.ast : undefined;
  const parts = key?.kind === "list" ? key.items : key ? [key] : [];
  const names = parts.flatMap((part) => (part.kind === "field" ? part.name : []));
  return names.length === parts.length ? names : [];
}

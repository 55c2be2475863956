import { boundedValue, type Json, limits, type PlanNodeOf, takesTable } from "@casement/topology";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Reader } from "../../expressions/reader.ts";
import { JsonWriter, type Literal, literal } from "../../records/json-writer.ts";
import type { CompactKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";

export type Projection = (record: StreamRecord, key: CompactKey | null) => StreamRecord;

/** An object lists such names first, whatever their place in the expression. */
const isIndex = (name: string) => /^\d+$/.test(name);

/**
 * A written-out object that nothing downstream looks into is written straight as JSON, which is what its sink wants.
 * Null for any other map.
 */
export function projectionOf(node: PlanNodeOf<"map">, compile: ExpressionCompiler): Projection | null {
  const { value, set, drop, reads } = node;
  if (value?.ast.kind !== "object" || set.length + drop.length > 0) return null;
  // A table's rows are kept for long, and each would hold on to a whole chunk.
  if (takesTable(node) || reads.whole || reads.fields.length > 0) return null;
  const names = value.ast.entries.map(({ name }) => name);
  if (names.length === 0 || new Set(names).size < names.length || names.some(isIndex)) return null;
  const entries = compile.entries(value);
  if (entries === null) return null;

  const writer = new JsonWriter();
  const labels = names.map((name, index) => literal(`${index === 0 ? "{" : ","}${JSON.stringify(name)}:`));
  const closing = literal("}");
  const values: Json[] = names.map(() => null);
  return (record, key) => {
    let size = 2;
    for (let index = 0; index < values.length; index++) {
      const read = (entries[index] as Reader<Json>)(record);
      values[index] = read;
      if (typeof read === "string") size += read.length + 2;
      else size += typeof read === "number" || typeof read === "boolean" || read === null ? 2 : Infinity;
    }
    // Only plain values are measured here.
    if (size > limits.textLength) {
      const object = Object.fromEntries(names.map((name, index) => [name, values[index] as Json]));
      return record.withValue(boundedValue(object), key);
    }
    for (let index = 0; index < values.length; index++) {
      writer.literal(labels[index] as Literal);
      writer.value(values[index] as Json);
    }
    writer.literal(closing);
    return writer.toRecord(key, record.timestamp).causedBy(record);
  };
}

import { groupKeyValue, type Json, type PlanNodeOf } from "@casement/topology";
import { compileInput } from "../../aggregates/inputs.ts";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import { type CompactKey, keyFromValue, smallestKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";

/** Reads what a record or row gives to its group. The lists are used again by the next `read`. */
export interface MemberReader {
  /** Gives the group's key, and fills the lists unless that is null. */
  read(record: StreamRecord): CompactKey | null;
  readonly fields: Json[];
  readonly inputs: Json[];
}

export function memberReader(node: PlanNodeOf<"aggregate">, compile: ExpressionCompiler): MemberReader {
  const fieldReaders = node.groupFields?.map(({ value }) => compile.keyValue(value));
  const keyOf = compile.key(node.groupBy);
  const inputReaders = node.aggregates.map((aggregate) => compileInput(aggregate, compile));
  const fields: Json[] = fieldReaders?.map(() => null) ?? [];
  const inputs: Json[] = inputReaders.map(() => null);

  function read(record: StreamRecord): CompactKey | null {
    if (fieldReaders) fill(fields, fieldReaders, record);
    const key = fieldReaders ? keyFromValue(groupKeyValue(fields)) : keyOf(record);
    if (key === null) return null;
    fill(inputs, inputReaders, record);
    return smallestKey(key);
  }
  return { read, fields, inputs };
}

function fill(values: Json[], readers: ((record: StreamRecord) => Json)[], record: StreamRecord): void {
  for (let index = 0; index < readers.length; index++) values[index] = readers[index]?.(record) ?? null;
}

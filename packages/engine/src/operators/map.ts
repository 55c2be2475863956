import { isJsonObject, type Json, type JsonObject, matchField, setField } from "@casement/topology";
import type { StreamRecord } from "../records/record.ts";
import type { OperatorFactory } from "./operator.ts";

export const createMap: OperatorFactory<"map"> = (node, context) => {
  const keyOf = node.key && context.compile.key(node.key);
  const assignments = node.set.map(({ name, value }) => ({ name, read: context.compile.value(value) }));
  const out = context.output();
  const passesValues = assignments.length === 0 && node.drop.length === 0;

  const spelling = (name: string, fields: JsonObject) =>
    node.ignoreCase ? (matchField(name, Object.keys(fields)) ?? name) : name;

  /** A value that is no object has no fields to keep, and none to drop. */
  function changedValue(record: StreamRecord): Json {
    const { value } = record;
    if (!isJsonObject(value) && assignments.length === 0) return value;
    const incoming = isJsonObject(value) ? value : {};
    const fields = { ...incoming };
    for (const { name, read } of assignments) setField(fields, spelling(name, incoming), read(record));
    if (node.drop.length === 0) return fields;

    // Deleting a field would turn the object into a slow dictionary.
    const dropped = node.drop.map((name) => spelling(name, fields));
    const kept: JsonObject = {};
    for (const name of Object.keys(fields)) {
      if (!dropped.includes(name)) setField(kept, name, fields[name] ?? null);
    }
    return kept;
  }

  return {
    passesValues,
    input: () => (record) => {
      const key = keyOf ? keyOf(record) : record.compactKey;
      out.send(passesValues ? record.withKey(key) : record.withValue(changedValue(record), key));
    },
  };
};

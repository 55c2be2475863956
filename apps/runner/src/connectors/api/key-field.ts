import type { OutputRecord, PlainRecord } from "@casement/engine";
import { isJsonObject, type SinkPlan, sinkConnectorOf, stringifyJson } from "@casement/topology";
import type { Sink } from "./sink.ts";

/** How records get to a sink: as they are, or with the key in the value if it has a `keyField`. */
export function writerOf({ connector }: SinkPlan, sink: Sink): Sink["write"] {
  const name = "keyField" in connector ? connector.keyField : null;
  if (name === null || sinkConnectorOf(connector).writesChanges === "before-and-after")
    return sink.write.bind(sink);
  return ({ key, timestamp, value }) => {
    const fields = isJsonObject(value) ? value : { value };
    // The first mention puts the key in front, and the second replaces a field of the same name.
    sink.write(toOutput({ key, timestamp, value: { ...{ [name]: key }, ...fields, [name]: key } }));
  };
}

/** A record that has no bytes of its own. */
export function toOutput(record: PlainRecord): OutputRecord {
  const made = {
    headers: [],
    rawFormat: null,
    raw: null,
    rawKey: null,
    pointAtRawKey: () => false,
    bytes: null,
    start: 0,
    end: 0,
  };
  return { ...record, ...made, jsonBytes: () => Buffer.from(stringifyJson(record.value)) };
}

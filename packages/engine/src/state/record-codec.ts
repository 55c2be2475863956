import { StreamRecord } from "../records/record.ts";
import type { ValueCodec } from "./keyed-store.ts";
import { RecordSlots } from "./record-slots.ts";

/** Saves a record's key, timestamp and value. Bytes are copied as they are, without being decoded. */
export const recordCodec: ValueCodec<StreamRecord> = {
  write(record, writer) {
    writer.json(record.key);
    writer.number(record.timestamp);
    if (record.bytes === null) writer.json(record.value);
    else writer.bytes(record.bytes, record.start, record.end);
  },
  read(reader) {
    const key = reader.json();
    const timestamp = reader.number();
    const bytes = reader.bytes().slice();
    return new StreamRecord(key === null ? null : String(key), timestamp, undefined, bytes, 0, bytes.length);
  },
  bytes: (record) => record.sizeBytes,
  slots: () => new RecordSlots(),
};

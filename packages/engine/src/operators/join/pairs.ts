import type { JoinPlan } from "@casement/topology";
import type { OperatorContext } from "../../operator-interface/operator.ts";
import { ROW_CHUNK_BYTES } from "../../records/arena.ts";
import { JsonWriter, literal } from "../../records/json-writer.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";

const [LEFT, RIGHT, NULL, CLOSING] = [
  literal('{"left":'),
  literal(',"right":'),
  literal("null"),
  literal("}"),
];

/** Makes a join's results. Values that are still bytes are joined as bytes, without being decoded. */
export class PairMaker {
  private readonly writer: JsonWriter;
  private readonly scans: boolean;

  constructor(
    node: JoinPlan,
    private readonly context: OperatorContext,
  ) {
    this.writer = new JsonWriter(node.gives === "table" ? ROW_CHUNK_BYTES : undefined);
    this.scans = node.reads.fields.length > 0 && !node.ignoreCase;
  }

  pair(
    key: CompactKey | null,
    timestamp: number,
    left: StreamRecord | null,
    right: StreamRecord | null,
  ): StreamRecord {
    this.context.witness?.paired?.(key, left, right);
    if (left?.bytes === null || right?.bytes === null) {
      return new StreamRecord(key, timestamp, { left: left?.value ?? null, right: right?.value ?? null });
    }
    const { writer } = this;
    writer.literal(LEFT);
    this.copy(left);
    writer.literal(RIGHT);
    this.copy(right);
    writer.literal(CLOSING);
    const pair = writer.toRecord(key, timestamp);
    if (this.scans) {
      const batch = { bytes: pair.bytes as Uint8Array, starts: [pair.start], ends: [pair.end], count: 1 };
      pair.fields = this.context.scanner().scan(batch, 0)[0] ?? pair.fields;
    }
    return pair;
  }

  private copy(record: StreamRecord | null): void {
    if (record?.bytes) this.writer.copy(record.bytes, record.start, record.end);
    else this.writer.literal(NULL);
  }
}

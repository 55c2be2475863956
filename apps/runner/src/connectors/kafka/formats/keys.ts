import type { OutputRecord } from "@casement/engine";
import type { Slice } from "@casement/kafka-client";
import type { KafkaKeyFormat } from "@casement/topology";
import { BadRecordError, wholeNumber } from "./bad-record.ts";
import { TextWriter } from "./text.ts";

const widths = { long: 8, int: 4 };
type NumberFormat = keyof typeof widths;

/** A key as Java's LongSerializer or IntegerSerializer wrote it, as decimal text. */
export function readNumberKey(bytes: Buffer, format: NumberFormat): string {
  if (bytes.length !== widths[format]) {
    throw new BadRecordError(
      `The key has ${bytes.length} bytes, but a Java ${format} has ${widths[format]}. Check keyFormat.`,
    );
  }
  return String(format === "long" ? bytes.readBigInt64BE() : bytes.readInt32BE());
}

export type KeyEncoder = (record: OutputRecord, into: Slice) => void;

export function keyEncoder(format: KafkaKeyFormat): KeyEncoder {
  return format === "text" ? textKeyEncoder() : numberKeyEncoder(format);
}

function textKeyEncoder(): KeyEncoder {
  const text = new TextWriter();
  return (record, into) => {
    // That is quicker, and bytes that weren't UTF-8 don't survive as text.
    if (record.pointAtRawKey(into)) return;
    const { key } = record;
    if (key === null) into.set(null);
    else text.write(key, into);
  };
}

function numberKeyEncoder(format: NumberFormat): KeyEncoder {
  const width = widths[format];
  const room = Buffer.alloc(8);
  return ({ key }, into) => {
    if (key === null) {
      into.set(null);
      return;
    }
    const number = /^-?\d{1,19}$/.test(key) ? wholeNumber(BigInt(key), width * 8) : null;
    if (number === null)
      throw new BadRecordError(`The key is not a whole number that fits a Java ${format}.`);
    room.writeBigInt64BE(number);
    into.setRange(room, 8 - width, 8);
  };
}

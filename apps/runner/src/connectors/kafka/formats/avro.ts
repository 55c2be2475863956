import avsc, { type Type } from "avsc";
import { Decimal } from "./avro-decimal.ts";
import { avroReader } from "./avro-reader.ts";
import { toAvro } from "./avro-writer.ts";
import type { SchemaFormat, SchemaText } from "./schema-format.ts";

export const avro: SchemaFormat = {
  type: "AVRO",
  reader: (schema) => avroReader(parseSchema(schema)),
  writer(schema, { onExtraField }) {
    const type = parseSchema(schema);
    return (value) => type.toBuffer(toAvro(type, value, "", onExtraField));
  },
};

/** avsc's own longs throw past 2^53. */
function exactLong(): Type {
  return avsc.types.LongType.__with({
    fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
    toBuffer(value: bigint) {
      const bytes = Buffer.allocUnsafe(8);
      bytes.writeBigInt64LE(value);
      return bytes;
    },
    fromJSON: BigInt,
    toJSON: Number,
    isValid: (value: unknown) => typeof value === "bigint",
    compare: (a: bigint, b: bigint) => Math.sign(Number(a - b)),
  });
}

function parseSchema({ text, references }: SchemaText): Type {
  const registry: Record<string, Type> = {};
  const typeHook = (schema: unknown) =>
    schema === "long" || (schema as { type?: unknown })?.type === "long" ? exactLong() : undefined;
  const options = { registry, typeHook, wrapUnions: true, logicalTypes: { decimal: Decimal } };
  for (const reference of references) avsc.Type.forSchema(JSON.parse(reference), options);
  return avsc.Type.forSchema(JSON.parse(text), options);
}

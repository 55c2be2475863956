import type { OutputRecord } from "@casement/engine";
import type { Slice } from "@casement/kafka-client";
import { KafkaError } from "@casement/kafka-client";
import { type KafkaSinkPlan, nodesOfType } from "@casement/topology";
import { messageOf } from "../../../platform/errors.ts";
import type { ConnectorContext } from "../../api/context.ts";
import type { KafkaConnection } from "../connection.ts";
import { BadRecordError } from "./bad-record.ts";
import { ID_FRAME_BYTES, SCHEMA_ID_HEADER } from "./framing.ts";
import { Registry } from "./registry.ts";
import { rawFormatOf, type SchemaText } from "./schema-format.ts";
import { schemaFormats } from "./schema-formats.ts";
import { TextWriter } from "./text.ts";

/** Points `into` at the value's bytes, or at none for a tombstone. Throws a BadRecordError if the value doesn't fit. */
export type ValueEncoder = (record: OutputRecord, into: Slice) => void;
/** Gives the encoder for a topic, as each topic has its own subject in the registry. */
export type ValueEncoders = (topic: string) => Promise<ValueEncoder>;

export function valueEncoders(
  plan: KafkaSinkPlan,
  connection: KafkaConnection,
  context: ConnectorContext,
): ValueEncoders {
  const { format } = plan;
  if (format === "json" || format === "text") {
    const encoder = format === "json" ? jsonEncoder() : textEncoder();
    return async () => encoder;
  }
  const registry = Registry.of(connection);
  const rawFormat = rawFormatOf(format, registry);
  return async (topic) => {
    const encode = await schemaEncoder({ ...plan, format }, `${topic}-value`, registry, context);
    if (plan.schema !== null) return encode;
    return (record, into) => (record.rawFormat === rawFormat ? into.set(record.raw) : encode(record, into));
  };
}

/** A header that names the schema is right only for JSON or text that goes out as it came. Avro and Protobuf get a frame. */
export function headersOf(record: OutputRecord, { format }: KafkaSinkPlan): OutputRecord["headers"] {
  const { headers } = record;
  if (headers.length === 0) return headers;
  const isUnchanged =
    format === "json" ? record.bytes !== null : format === "text" && record.rawFormat === "text";
  return isUnchanged ? headers : headers.filter(({ name }) => name !== SCHEMA_ID_HEADER);
}

function jsonEncoder(): ValueEncoder {
  return (record, into) => {
    if (record.bytes !== null) into.setRange(record.bytes, record.start, record.end);
    else if (record.value === null) into.set(null);
    else into.set(record.jsonBytes());
  };
}

function textEncoder(): ValueEncoder {
  const text = new TextWriter();
  const asJson = jsonEncoder();
  return (record, into) => {
    if (record.rawFormat === "text") into.set(record.raw);
    else if (typeof record.value === "string") text.write(record.value, into);
    else asJson(record, into);
  };
}

async function schemaEncoder(
  plan: KafkaSinkPlan & { format: keyof typeof schemaFormats },
  subject: string,
  registry: Registry,
  context: ConnectorContext,
): Promise<ValueEncoder> {
  const format = await schemaFormats[plan.format]();
  const latest = plan.schema === null ? await registry.latest(subject) : null;
  const schema: SchemaText | null = plan.schema === null ? latest : { text: plan.schema, references: [] };
  if (schema === null) return withoutSchema(plan, subject, context);

  const extraFields = new Set<string>();
  const onExtraField = (path: string) => {
    if (extraFields.has(path) || extraFields.size >= 10) return;
    const message = `The schema lacks these fields, which are not written: ${[...extraFields.add(path)].join(", ")}.`;
    context.note({ subject: "schema", level: "warning", message });
  };
  let write: ReturnType<typeof format.writer>;
  try {
    if (latest && latest.type !== format.type) throw new Error(`it is ${latest.type}, not ${format.type}`);
    write = format.writer(schema, { messageType: plan.messageType, onExtraField });
  } catch (error) {
    throw new KafkaError("data", `The schema for "${subject}" can't be used: ${messageOf(error)}.`);
  }

  const frame = Buffer.alloc(ID_FRAME_BYTES);
  frame.writeUInt32BE(latest?.id ?? (await registry.register(subject, format.type, schema.text)), 1);
  return ({ value }, into) => into.set(value === null ? null : Buffer.concat([frame, write(value)]));
}

/** A sink that only passes on what a source read in the same format needs no schema. Any other does. */
function withoutSchema(plan: KafkaSinkPlan, subject: string, context: ConnectorContext): ValueEncoder {
  const message = `The schema registry has no subject "${subject}". Register one, or give the sink a schema.`;
  const mayPassOn = nodesOfType(context.plan, "source").some(
    ({ connector }) => connector.kind === "kafka" && connector.format === plan.format,
  );
  if (!mayPassOn) throw new KafkaError("topic", message);
  return ({ value }, into) => {
    if (value !== null) throw new BadRecordError(message);
    into.set(null);
  };
}

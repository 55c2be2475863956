import { choices } from "../options/config.ts";
import type { Option } from "../options/option.ts";
import { phrase, textOf } from "../options/words.ts";
import type { ConnectorDefinition } from "./definition.ts";
import type { KafkaSinkPlan, KafkaSourcePlan } from "./plans.ts";

const connection: Option = {
  name: "connection",
  label: "Connection",
  help: "The named connection to the cluster.",
  control: "text",
  lookup: "connection",
  default: "default",
};

const topic = {
  name: "topic",
  label: "Topic",
  control: "text",
  lookup: "topic",
  placeholder: "orders",
} as const;

const formats: Option[] = [
  {
    name: "format",
    label: "Format",
    help: "How values are encoded. Avro and Protobuf use the connection's schema registry.",
    control: "choice",
    choices: choices({ json: "JSON", text: "Text", avro: "Avro", protobuf: "Protobuf" }),
    default: "json",
  },
  {
    name: "keyFormat",
    label: "Key format",
    help: "UTF-8 text, or a number as Java writes it.",
    control: "choice",
    choices: choices({ text: "Text", long: "Java long", int: "Java int" }),
    default: "text",
    advanced: true,
  },
];

export const kafkaSource: ConnectorDefinition<KafkaSourcePlan> = {
  label: "Kafka",
  help: "Reads a topic. Key and time are the Kafka record's own unless set.",
  starter: {},
  options: [
    connection,
    { ...topic, help: "The topic to read.", required: true },
    {
      name: "from",
      label: "Start from",
      help: "Where a fresh deployment starts: earliest, latest, or a point in time.",
      control: "instant",
      choices: choices({ earliest: "Earliest", latest: "Latest" }),
      default: "earliest",
    },
    ...formats,
    {
      name: "partitions",
      label: "Partitions",
      help: "Reads only these, so that several runners can share a topic.",
      control: "integers",
      placeholder: "All, also those added later",
      advanced: true,
    },
  ],
  summarize: (config) => `Reads topic ${textOf(config, "topic")}`,
  read(values) {
    const from = values.raw("from");
    const partitions = [...new Set(values.list("partitions").map(Number))].sort((a, b) => a - b);
    return {
      kind: "kafka",
      topic: values.text("topic"),
      connection: values.text("connection"),
      from: from === "earliest" || from === "latest" ? from : values.instant("from"),
      partitions: partitions.length > 0 ? partitions : null,
      format: values.text("format"),
      keyFormat: values.text("keyFormat"),
    };
  },
  identity: ({ kind, connection, topic }) => ({ connector: kind, connection, topic }),
};

const forNewTopic = {
  control: "number",
  integer: true,
  min: 1,
  placeholder: "The broker's default",
} as const;

export const kafkaSink: ConnectorDefinition<KafkaSinkPlan> = {
  label: "Kafka",
  help: "Writes key, value, timestamp and headers to a topic, exactly once.",
  starter: {},
  options: [
    connection,
    { ...topic, help: "The topic to write. Set this or topicFrom." },
    {
      name: "topicFrom",
      label: "Topic per record",
      help: "Gives each record's topic, in place of a fixed one.",
      control: "expression",
      placeholder: '"orders-" + category',
    },
    ...formats,
    {
      name: "schema",
      label: "Schema",
      help: "The schema to register and write with.",
      control: "code",
      language: "schema",
      placeholder: "The latest of the subject <topic>-value",
      when: { format: ["avro", "protobuf"] },
    },
    {
      name: "messageType",
      label: "Message",
      help: "The Protobuf message to write.",
      control: "text",
      placeholder: "The schema's first",
      when: { format: ["protobuf"] },
    },
    {
      name: "createTopic",
      label: "Create the topic",
      help: "Creates a topic that doesn't exist yet.",
      control: "boolean",
      default: true,
    },
    {
      name: "partitions",
      label: "Partitions",
      help: "For a topic that is created.",
      ...forNewTopic,
      max: 10_000,
    },
    {
      name: "replicationFactor",
      label: "Replicas",
      help: "For a topic that is created.",
      ...forNewTopic,
      max: 100,
      advanced: true,
    },
    {
      name: "compression",
      label: "Compression",
      help: "How batches are compressed.",
      control: "choice",
      choices: choices({ none: "None", gzip: "gzip", snappy: "Snappy", lz4: "LZ4", zstd: "Zstandard" }),
      default: "none",
      advanced: true,
    },
  ],
  summarize: (config) =>
    `Writes topic ${phrase("per record: ", textOf(config, "topicFrom", "")) || textOf(config, "topic")}`,
  read(values, report) {
    const topic = values.optional("topic", values.text);
    const topicFrom = values.optional("topicFrom", values.expression);
    if (topic === null && topicFrom === null) {
      const remedy = "Set topic, or topicFrom to choose one per record.";
      report({ code: "missing-option", field: "topic", message: "Topic is not set.", remedy });
    } else if (topic !== null && topicFrom !== null) {
      const message = "Both topic and topicFrom are set.";
      report({ code: "conflicting-options", field: "topicFrom", message, remedy: "Remove one of them." });
    }
    return {
      kind: "kafka",
      topic,
      topicFrom,
      connection: values.text("connection"),
      format: values.text("format"),
      keyFormat: values.text("keyFormat"),
      schema: values.optional("schema", values.text) || null,
      messageType: values.optional("messageType", values.text),
      compression: values.text("compression"),
      createTopic: values.boolean("createTopic"),
      partitions: values.optional("partitions", values.number),
      replicationFactor: values.optional("replicationFactor", values.number),
    };
  },
  identity: ({ kind }) => ({ connector: kind }),
};

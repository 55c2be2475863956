import {
  digest,
  droppedPort,
  hasOutbox,
  nodesOfType,
  type Plan,
  type PlanNode,
  settingsDigest,
} from "@casement/topology";
import { unicodeEscape } from "../java/literals.ts";
import { kafkaName } from "../java/names.ts";
import { defaultStores, hasStore, type Stores } from "../state/stores.ts";
import { endpointSecretsOf, endpointsOf } from "../writer/endpoints.ts";
import type { ProjectSignIn } from "./sign-in.ts";

export interface ApplicationSettings {
  applicationId: string;
  brokers?: string[];
  registryUrl?: string;
  /** For an export. A runner hands its instances all of this in their environment. */
  signIn?: ProjectSignIn;
  /** Set for an application that reports to a runner. `build` tells its jar apart from earlier ones. */
  telemetry?: { topic: string; build: string };
  /** In place of `<applicationId>-letters`, for letters that outlast a change of that id. */
  lettersTopic?: string;
  /** Set by a runner, which knows the versions before, and has had any loss of state agreed to. */
  stores?: Stores;
}

/** A table's change holds two rows, and a join's row two records, each of which may be near Kafka's 1 MB. */
const maxRecordBytes = 16 * 1024 * 1024;

/** The topic of each source and sink that has a fixed one. With another connector, it is the node's name. */
export function topicsOf(plan: Plan): { node: PlanNode; topic: string }[] {
  return plan.nodes.flatMap((node) => {
    if (node.type !== "source" && node.type !== "sink") return [];
    if (hasOutbox(node)) return [];
    const topic = node.connector.kind === "kafka" ? node.connector.topic : kafkaName(node.id);
    return topic === null ? [] : { node, topic };
  });
}

export function usesRegistry(plan: Plan): boolean {
  return plan.nodes.some(
    (node) =>
      "connector" in node &&
      node.connector.kind === "kafka" &&
      ["avro", "protobuf"].includes(node.connector.format),
  );
}

/** The addresses that a project starts with. */
export function addressesOf(settings: ApplicationSettings): { brokers: string; registryUrl: string } {
  const { brokers = ["localhost:9092"], registryUrl = "http://localhost:8081" } = settings;
  return { brokers: brokers.join(","), registryUrl };
}

export function propertiesOf(plan: Plan, settings: ApplicationSettings): string {
  const { applicationId, telemetry } = settings;
  const { brokers, registryUrl } = addressesOf(settings);
  // All sinks share one producer, and so one codec.
  const codecs = nodesOfType(plan, "sink").map(({ connector }) =>
    connector.kind === "kafka" ? connector.compression : "none",
  );
  const sections = [
    [
      "# Any Kafka Streams setting can stand here, in a file named on the command line, or in the environment:",
      "# STREAMS_BOOTSTRAP_SERVERS sets bootstrap.servers.",
      entry("application.id", applicationId),
      entry("bootstrap.servers", brokers),
      entry("processing.guarantee", "exactly_once_v2"),
      entry("commit.interval.ms", 500),
      entry("num.standby.replicas", plan.deploy.standbyReplicas),
      entry("compression.type", codecs.find((codec) => codec !== "none") ?? "none"),
    ],
    signInEntries(settings.signIn),
    scriptEntries(plan),
    [
      "# The tasks of an instance that died move on after this long.",
      entry("session.timeout.ms", 10_000),
      "# A new instance that had to restore state first gets its share of the tasks after this long.",
      entry("probing.rebalance.interval.ms", 60_000),
    ],
    [
      "# Room in internal topics for several large records at once. A cluster that refuses it is asked for 8 MiB.",
      entry("max.request.size", maxRecordBytes),
      entry("topic.max.message.bytes", maxRecordBytes),
    ],
    mayRunAhead(plan)
      ? [
          "# Kafka 4 would refuse a record from the future in an internal topic.",
          entry("topic.message.timestamp.after.max.ms", "9223372036854775807"),
        ]
      : [],
    [
      "# The topic of each source and sink.",
      ...topicsOf(plan).map(({ node, topic }) => entry(`pipeline.topic.${kafkaName(node.id)}`, topic)),
    ],
    [
      "# How much of the dropped records a topic keeps. 0 keeps none.",
      entry("pipeline.letters.mb", plan.deploy.deadLettersMb),
      ...(settings.lettersTopic ? [entry("pipeline.letters.topic", settings.lettersTopic)] : []),
    ],
    // A URL may hold a token, so a runner hands it over in the environment.
    settings.stores ? [] : endpointEntries(plan),
    storeEntries(plan, settings.stores),
    guessEntries(plan),
    usesRegistry(plan) ? [entry("pipeline.registry.url", registryUrl)] : [],
    telemetry
      ? [
          entry("pipeline.telemetry.topic", telemetry.topic),
          entry("pipeline.version", telemetry.build),
          ...plan.nodes.map(({ id }) => entry(`pipeline.digest.${kafkaName(id)}`, settingsDigest(plan, id))),
        ]
      : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

/** A transaction that times out is tried again, with the same slow records. Kafka Streams allows it 10 s. */
function scriptEntries(plan: Plan): string[] {
  const limitsMs = nodesOfType(plan, "script").map(({ timeLimitMs }) => timeLimitMs);
  if (limitsMs.length === 0) return [];
  return [
    "# Room in one transaction for calls of a script that run into their time limit.",
    entry("transaction.timeout.ms", Math.min(10_000 + 20 * Math.max(...limitsMs), 300_000)),
  ];
}

function signInEntries(signIn: ProjectSignIn | undefined): string[] {
  if (!signIn) return [];
  const { settings, secrets, environment } = signIn;
  const variables = [...secrets, ...Object.entries(environment).map((pair) => pair.join("="))];
  return [
    ...(variables.length > 0
      ? [`# To sign in, also set these in the environment: ${variables.join(", ")}`]
      : []),
    ...Object.entries(settings).map(([key, value]) => entry(key, value)),
  ];
}

function endpointEntries(plan: Plan): string[] {
  const secrets = endpointSecretsOf(plan);
  return [
    ...(secrets.length > 0
      ? [`# For the HTTP sinks, set these in the environment: ${secrets.join(", ")}`]
      : []),
    ...endpointsOf(plan).flatMap(({ http, urlSetting }) =>
      http.url === null ? [] : entry(urlSetting, new URL(http.url).href),
    ),
  ];
}

function storeEntries(plan: Plan, deployed: Stores | undefined): string[] {
  const stores = deployed ?? defaultStores(plan);
  const entries = plan.nodes.flatMap((node) => {
    const { id } = node;
    const store = stores.get(id);
    if (store === undefined) return [];
    const values = {
      name: store.name === kafkaName(id) ? undefined : store.name,
      ...(hasStore(node) && {
        fingerprint: deployed && store.fingerprint,
        clock: store.clockId,
        format1: store.format1,
      }),
    };
    return Object.entries(values).flatMap(([setting, value]) =>
      value === undefined ? [] : entry(`pipeline.${setting}.${kafkaName(id)}`, value),
    );
  });
  if (entries.length === 0) return [];
  return [
    "# How each node finds the state that earlier versions stored.",
    ...entries,
    ...(deployed ? [entry("pipeline.allow.loss", "true")] : []),
  ];
}

function guessEntries(plan: Plan): string[] {
  const entries = nodesOfType(plan, "source").flatMap(({ id, time }) =>
    time === null ? [] : entry(`pipeline.time.${kafkaName(id)}`, digest(time)),
  );
  const comment =
    "# A time unit or date order that a source has guessed is kept for as long as this stays the same.";
  return entries.length === 0 ? [] : [comment, ...entries];
}

function mayRunAhead(plan: Plan): boolean {
  return nodesOfType(plan, "source").some(
    ({ maxAheadMs, outputs }) =>
      (maxAheadMs ?? Infinity) >= 3_600_000 || outputs.some(({ fromPort }) => fromPort === droppedPort),
  );
}

function entry(key: string, value: string | number): string {
  return `${key}=${String(value).replace(/^ |[^ -[\]-~]/g, unicodeEscape)}`;
}

export const loggerProperties = `org.slf4j.simpleLogger.defaultLogLevel=warn
org.slf4j.simpleLogger.log.org.apache.kafka.streams.KafkaStreams=info
org.slf4j.simpleLogger.showDateTime=true
org.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX
org.slf4j.simpleLogger.showThreadName=false
org.slf4j.simpleLogger.showShortLogName=true
`;

import {
  columnsOption,
  type DeclaredColumns,
  inferColumns,
  readDeclaredColumns,
  readsTimeColumn,
} from "../columns/options.ts";
import type { ConnectorSourcePlan } from "../connectors/index.ts";
import { sourceConnectorOf, sourceConnectors } from "../connectors/index.ts";
import { debeziumFindings } from "../debezium/findings.ts";
import { type Envelope, envelopeOptions, hasEnvelope, readEnvelope } from "../debezium/options.ts";
import { connectorOptions, findConnector, summarizeConnector } from "../definitions/connector.ts";
import { keyOrRecords } from "../definitions/flow.ts";
import type { NodeDefinition } from "../definitions/node.ts";
import { defaultOutput, droppedPort } from "../definitions/ports.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import { choices, onlyWhen } from "../options/config.ts";
import type { Option } from "../options/option.ts";
import { phrase, textOf } from "../options/words.ts";
import type { CounterLookup } from "../problems/counters.ts";
import type { Finding } from "../problems/surprise.ts";
import { countOfRecords } from "../problems/surprise.ts";
import { quote } from "../values/suggest.ts";
import type { TimeOptions, TimeUnit } from "../values/time/options.ts";
import { timeFormatFault } from "../values/time/pattern.ts";
import type { TimeRange } from "../values/time/range.ts";

export interface SourceSettings extends TimeOptions {
  type: "source";
  connector: ConnectorSourcePlan;
  /** Set if the records are change events. `key` and `time` then read the row. */
  envelope?: Envelope;
  /** They are read first, so `key` and `time` see their types. */
  columns?: DeclaredColumns;
  /** Null: the connector's own key, if it has one. */
  key: Expression | null;
  /** Null: the connector's own timestamp, or else the wall clock. */
  time: Expression | null;
  /** Null for no limit. */
  maxAheadMs: number | null;
  /** How long a partition that is at its end still holds the others back. */
  idleAfterMs: number;
  /** The topology's, unless the source is read whole. */
  range?: TimeRange;
}

/** The options that every source has, whatever it is connected to. */
export const recordOptions: Option[] = [
  {
    name: "key",
    label: "Key",
    help: "What records are grouped and joined by.",
    control: "expression",
    placeholder: "user.id",
  },
  {
    name: "time",
    label: "Time",
    help: "When the event happened, as a number or date text. Without it: the time of the Kafka record or of Debezium's change, or the wall clock.",
    control: "expression",
    placeholder: "createdAt",
  },
  {
    name: "timeUnit",
    label: "Time unit",
    help: "The unit of a time that is a number. Without it, the digits of the first number decide.",
    control: "choice",
    choices: choices({ s: "Seconds", ms: "Milliseconds", us: "Microseconds", ns: "Nanoseconds" }),
    placeholder: "Guessed from the first number",
    advanced: true,
  },
  {
    name: "timeFormat",
    label: "Time format",
    help: "A pattern in Java's letters, for dates that are unusual or could have day or month first.",
    control: "text",
    placeholder: "dd/MM/yyyy HH:mm",
    advanced: true,
  },
  {
    name: "timeZone",
    label: "Time zone",
    help: "The zone of date text that names none.",
    control: "text",
    lookup: "timeZone",
    default: "UTC",
    advanced: true,
  },
  {
    name: "year",
    label: "Year",
    help: "For dates that have none, as in many logs: the year of the first record. It moves on at New Year.",
    control: "number",
    min: 1970,
    max: 9999,
    integer: true,
    advanced: true,
  },
  {
    name: "maxAhead",
    label: "Most ahead",
    help: "A record further past the wall clock is dropped as future, and moves no clock. Null turns off every guard against wrong clocks.",
    control: "duration",
    minMs: 0,
    nullable: true,
    default: "10m",
    advanced: true,
  },
  {
    name: "idleAfter",
    label: "Idle after",
    help: "How long a partition that is read to its end still holds the others back. Null waits for good.",
    control: "duration",
    minMs: 0,
    nullable: true,
    default: "2s",
    advanced: true,
  },
];

/** A sample is the same whatever these are. */
export const recordOptionNames = [...recordOptions.map(({ name }) => name), "columnTypes"];

const choosingKeyAndTime = Object.entries(sourceConnectors).flatMap(([kind, { fixesKeyAndTime }]) =>
  fixesKeyAndTime ? [] : kind,
);

export const source: NodeDefinition<SourceSettings> = {
  label: "Source",
  help: "Brings records in, and gives each a key and a time.",
  options: [
    ...connectorOptions(sourceConnectors, "Where the records come from."),
    ...envelopeOptions,
    ...recordOptions.flatMap((option) =>
      option.name === "idleAfter" ? option : onlyWhen({ connector: choosingKeyAndTime }, [option]),
    ),
    columnsOption,
  ],
  presets: Object.entries(sourceConnectors).map(([connector, { label, help, starter }]) => ({
    id: `${connector}Source`,
    group: "Sources",
    label: `${label} source`,
    help,
    config: { connector, ...starter },
  })),
  inputs: [],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: {
    takes: () => "events",
    gives: (config) => findConnector(sourceConnectors, config)?.gives(config) ?? "events",
  },
  summarize: (config) =>
    summarizeConnector(sourceConnectors, config) +
    (hasEnvelope(config) ? " as a table from Debezium" : "") +
    phrase(", keyed by ", textOf(config, "key", "")) +
    phrase(", timed by ", textOf(config, "time", "")),
  read(values, report) {
    const timeFormat = values.optional("timeFormat", values.text);
    const year = values.optional("year", values.number) ?? undefined;
    const fault = timeFormat === null ? null : timeFormatFault(timeFormat, year !== undefined);
    if (fault) {
      const message = `${quote(timeFormat ?? "")} can't be used: ${fault}.`;
      const remedy = 'Use Java\'s letters, as in "dd/MM/yyyy HH:mm:ss".';
      report({ code: "bad-option", field: "timeFormat", message, remedy });
    }
    const time = values.optional("time", values.expression);
    const times = {
      timeUnit: values.optional("timeUnit", values.text<TimeUnit>),
      timeFormat,
      year,
      timeZone: values.optional("timeZone", values.text) ?? "UTC",
    };
    const columns = readDeclaredColumns(values, report, times);
    return {
      type: "source",
      connector: sourceConnectorOf({ kind: values.text("connector") }).read(values, report),
      envelope: readEnvelope(values, report),
      key: values.optional("key", values.expression),
      time,
      ...times,
      ...(columns && { columns }),
      // The options then say how the column is written, and `time` gets what that was read as.
      ...(columns && time && readsTimeColumn(columns, time) && { timeUnit: "ms", timeFormat: null }),
      maxAheadMs: values.optional("maxAhead", values.duration),
      idleAfterMs: values.optional("idleAfter", values.duration) ?? Number.MAX_SAFE_INTEGER,
    };
  },
  expressions: ({ key, time }) => [key, time],
  flow: ({ key }) => ({
    keyedInputs: [],
    resultKey: keyOrRecords(key),
    clock: null,
    passThrough: null,
    aggregates: null,
  }),
  fields: {
    infer: inferColumns,
    // What is read of a row says nothing of which fields of its envelope are needed.
    needs: ({ envelope, columns }, { fields, whole }) => ({
      fields: [...fields, ...(columns?.list.map(({ name }) => name) ?? [])],
      whole: whole || envelope !== undefined,
    }),
  },
  state: {
    name: "its position",
    identity: ({ connector, envelope, columns, key, gives, range }) => ({
      ...sourceConnectorOf(connector).identity(connector),
      // Its position has passed the records that another range would take.
      ...(range && { range: [range.fromMs, range.toMs] }),
      // A table's rows are kept under their keys.
      ...(gives === "table" && { key: key ?? "own", ...(columns && { columns }) }),
      ...(envelope && { envelope: envelope.kind, columnTypes: envelope.assumedSchema }),
    }),
    adaptsTo: [],
    forgetsAt: () => Infinity,
  },
  check({ connector, envelope, key }, _, report) {
    if (!envelope || key !== null || sourceConnectorOf(connector).hasKeys) return;
    const message = "A file's change events have no key, and will all be dropped as no-key.";
    const remedy = "Set key to the table's primary key, as in id, or [day, item] for several columns.";
    report({ severity: "warning", code: "no-key", field: "key", message, remedy });
  },
  findings: ({ envelope, key }, counters) =>
    envelope ? debeziumFindings(counters, key !== null) : findMisplacedKeys(counters),
};

/** Source.java counts them, where a node takes all records of a key to be in one partition. */
function findMisplacedKeys(counters: CounterLookup): Finding[] {
  const { count } = counters("keys misplaced");
  if (count === 0) return [];
  const message = `${countOfRecords(count)} came in another partition than Kafka's Java producer would choose for the key. If one key is in several partitions, or joined topics are partitioned differently, its results are split. Set key to $key, which brings each key together.`;
  const fix = { label: "Set key to $key", changes: [{ field: "key", value: "$key" }] };
  return [{ kind: "misplaced-key", level: "warning", field: "key", count, message, fix }];
}

/** Whether a source's records get the wall clock though they happened at some other time. */
export function isUntimed({ connector, time }: SourceSettings): boolean {
  return time === null && sourceConnectorOf(connector).times === "none";
}

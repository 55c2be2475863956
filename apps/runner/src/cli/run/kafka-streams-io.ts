import type { Batch } from "@casement/engine";
import type { ResultRow, TestDriveRecord } from "@casement/kafka-streams";
import { nodesOfType, type SourcePlan, sinkConnectorOf } from "@casement/topology";
import type { ConnectorContext } from "../../connectors/api/context.ts";
import { toOutput, writerOf } from "../../connectors/api/key-field.ts";
import type { Sink } from "../../connectors/api/sink.ts";
import { outputOf, sinkOf, sourceOf, traitsOf } from "../../connectors/registry.ts";
import { InputError } from "../../platform/errors.ts";
import { FinalRows, sinksOfTables } from "./final-rows.ts";
import type { RunSetting } from "./options.ts";

const ROWS_PER_WRITE = 1000;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The test driver has no checkpoints or outages, and waits for each step, so there is nothing to signal. */
function contextFor(setting: RunSetting, node: string): ConnectorContext {
  const ignore = (): void => {};
  return {
    ...setting,
    identity: "test-driver",
    durable: false,
    shared: (_key, create) => create(),
    lasting: (_key, create) => create(),
    note: ({ level, message }) =>
      setting.reporter.sayOnce(`${level === "info" ? "note" : level}: node "${node}": ${message}`),
    reportOutage: ignore,
    fail: ignore,
    wake: ignore,
    requestCheckpoint: ignore,
  };
}

/** Reads with the same connector as the built-in engine, so that both see a file alike. */
export async function* readSource(setting: RunSetting, node: SourcePlan): AsyncGenerator<TestDriveRecord[]> {
  const context = {
    ...contextFor(setting, node.id),
    resume: [],
    untilCaughtUp: true,
    live: false,
    folder: null,
  };
  const source = await sourceOf(node).open(node, context);
  try {
    for (const lane of source.lanes) {
      for (let read = await lane.read(); read !== "ended" && read !== "stopped"; read = await lane.read()) {
        setting.signal.throwIfAborted();
        if (typeof read !== "string") yield recordsOf(read, lane.positionName);
      }
    }
  } finally {
    await source.close();
  }
}

function recordsOf(batch: Batch, positionName: string | undefined): TestDriveRecord[] {
  return Array.from({ length: batch.count }, (_, index) => ({
    ...("values" in batch
      ? { value: batch.values[index] }
      : { text: utf8.decode(batch.bytes.subarray(batch.starts[index], batch.ends[index])) }),
    key: Array.isArray(batch.keys) ? batch.keys[index] : undefined,
    timestamp: batch.timestamps?.[index],
    offset: typeof batch.positions === "number" ? batch.positions + index : batch.positions[index],
    positionName,
    ...placeInFile(batch, index),
    unreadable: batch.unreadable?.get(index),
    spellings: batch.spellings?.get(index),
  }));
}

function placeInFile(batch: Batch, index: number): Pick<TestDriveRecord, "file" | "positionName" | "offset"> {
  const place = batch.filePlace?.(index);
  return place ? { file: place.file, positionName: place.positionName, offset: place.position } : {};
}

export interface Outputs {
  write(row: ResultRow): Promise<void>;
  finish(): Promise<void>;
  close(): Promise<void>;
}

/** File sinks write their files, and all others print. Files are opened late, so that bad input leaves them be. */
export function openOutputs(setting: RunSetting): Outputs {
  const { plan, rows, reporter, options } = setting;
  const sinks = nodesOfType(plan, "sink").filter(
    (sink) => outputOf(sink).to === "display" || !options.sinksOff,
  );
  const printed = new Set(sinks.filter((sink) => outputOf(sink).to !== "file").map(({ id }) => id));
  for (const { id, connector } of sinks.filter((sink) => outputOf(sink).to === "external")) {
    const omission = connector.kind === "http" ? "posts nothing" : "writes to no topic";
    reporter.say(`warning: node "${id}": Under run, Kafka Streams ${omission}. The records are printed.`);
  }
  const files = new Map<string, Sink>();
  const writers = new Map<string, Sink["write"]>();
  const finalRows = new FinalRows(plan, options.final ? sinksOfTables(plan) : []);
  const takeKeys = sinks.filter(
    ({ gives, connector }) =>
      gives === "table" && sinkConnectorOf(connector).writesChanges === "key-and-value",
  );
  let written = 0;

  async function open(): Promise<void> {
    for (const node of sinks.filter(({ id }) => !printed.has(id) && !files.has(id))) {
      const context = { ...contextFor(setting, node.id), traitsOf, openDisplay: () => null };
      const sink = await sinkOf(node).open(node, context);
      if (!sink) continue;
      files.set(node.id, sink);
      writers.set(node.id, writerOf(node, sink));
      await sink.start({
        saved: undefined,
        park: (bytes) => ({ read: () => Buffer.from(bytes), release() {} }),
        entries: (async function* () {})(),
        reject: (_record, { message }) => {
          throw new InputError(`A record can't be written. ${message}`, { node: node.id });
        },
      });
    }
  }

  async function flush(): Promise<void> {
    await rows.drain();
    for (const sink of files.values()) await sink.prepare({ put: () => {}, delete: () => {} });
  }

  return {
    async write(row) {
      if (written === 0) await open();
      const { sink, key, value } = row;
      if (finalRows.takes(sink)) finalRows.change(sink, row);
      else if (printed.has(sink)) rows.print(sink, row);
      writers.get(sink)?.(
        toOutput(takeKeys.some(({ id }) => id === sink) ? { ...row, value: { key, value } } : row),
      );
      if (++written % ROWS_PER_WRITE === 0) await flush();
    },
    async finish() {
      await open();
      await finalRows.print(rows);
      for (const sink of files.values()) sink.end?.();
      await flush();
      for (const sink of files.values()) sink.committed?.();
      for (const sink of files.values()) await sink.finish?.();
    },
    async close() {
      await Promise.all([...files.values()].map((sink) => sink.close()));
    },
  };
}

import type { Batch } from "@casement/engine";
import type { FileSourcePlan } from "@casement/topology";
import {
  cellsAskedForText,
  expressionsOf,
  fieldsInUse,
  stringifyJson,
  writtenColumns,
} from "@casement/topology";
import { InputError } from "../../../platform/errors.ts";
import { isFileSet, noFilesMessage } from "../../../platform/file-sets.ts";
import type { Note, Resources } from "../../api/context.ts";
import type { Lane, Sample, Source, SourceContext } from "../../api/source.ts";
import type { SourceNode } from "../../api/source-definition.ts";
import { explainingFailure } from "../failures.ts";
import type { ReadOptions } from "./file-records.ts";
import { FileSetReader } from "./file-set/reader.ts";
import { openFileSet, tellOfUnread } from "./file-set/source.ts";
import { isSetBookmark } from "./file-set/tracked.ts";
import { openRecords } from "./read-file.ts";

async function openFile(node: SourceNode<FileSourcePlan>, resources: Resources, options: ReadOptions) {
  const file = node.connector;
  const path = resources.resolvePath(file.path);
  const subject = { verb: "read", node: node.id, path: file.path } as const;
  const records = await explainingFailure(subject, () => openRecords(path, file, options));
  const next = async (): Promise<Batch | null> =>
    (await explainingFailure(subject, () => records.batches.next())).value ?? null;
  return { ...records, next };
}

export async function openFileSource(
  node: SourceNode<FileSourcePlan>,
  context: SourceContext,
): Promise<Source> {
  const { resolvePath, plan } = context;
  const resumeFrom = context.resume[0]?.hint;
  const options: ReadOptions = {
    durable: context.durable,
    // A deployment reads uploads, which arrive whole.
    mayGrow: context.durable && !context.live,
    needsSpellings: plan.nodes.flatMap(expressionsOf).some((each) => cellsAskedForText(each).size > 0),
    writtenColumns: writtenColumns(node),
    fields: fieldsInUse(plan, node),
    note: (note) => context.note(note),
  };
  if (node.connector.follow || isSetBookmark(resumeFrom) || isFileSet(node.connector.path, resolvePath)) {
    return openFileSet({ node: node.id, file: node.connector, resolvePath }, context, options);
  }
  const file = await openFile(node, context, { ...options, resumeFrom, isSameFile: context.isRerun });
  const lane: Lane = {
    partition: null,
    positionName: file.positionName,
    read: async () => (await file.next()) ?? "ended",
    progress: () => ({ unit: "bytes", at: file.progress.bytesRead, end: file.progress.size }),
  };
  return { lanes: [lane], close: file.close };
}

/** Wide records end a sample early, so that it stays small enough to send to a browser. */
const maxSampleBytes = 32 * 1024 * 1024;

export async function sampleFile(
  node: SourceNode<FileSourcePlan>,
  resources: Resources,
  limit: number,
): Promise<Sample> {
  const notes = new Map<string, Note>();
  const options: ReadOptions = {
    needsSpellings: true,
    writtenColumns: writtenColumns(node),
    note: (note) => notes.set(note.subject, note),
  };
  const open = isFileSet(node.connector.path, resources.resolvePath) ? openSetOnce : openFile;
  const file = await open(node, resources, options);
  const batches: Sample["batches"] = [];
  try {
    let [room, bytes] = [limit, 0];
    let batch = await file.next();
    for (; batch && room > 0 && bytes < maxSampleBytes; batch = await file.next()) {
      batches.push({ partition: null, batch: { ...batch, count: Math.min(batch.count, room) } });
      room -= batch.count;
      bytes += "values" in batch ? stringifyJson(batch.values).length : (batch.ends[batch.count - 1] ?? 0);
    }
    return { batches, complete: batch === null && room >= 0, notes: [...notes.values()] };
  } finally {
    await file.close();
  }
}

async function openSetOnce(
  node: SourceNode<FileSourcePlan>,
  { resolvePath }: Resources,
  options: ReadOptions,
) {
  const setting = { node: node.id, file: node.connector, resolvePath };
  const reader = new FileSetReader(setting, options);
  await reader.scan();
  if (reader.isEmpty) throw new InputError(noFilesMessage(node.connector.path), { node: node.id });
  tellOfUnread(setting, options.note);
  const batches = reader.read();
  return {
    async next(): Promise<Batch | null> {
      for (;;) {
        const { value: batch = null } = await batches.next();
        if (batch?.count !== 0) return batch;
      }
    },
    close: () => batches.return(),
  };
}

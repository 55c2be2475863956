// What is saved of a deployment as it stops, so that it can be inspected with no instance and no cluster.

import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RowChange } from "@casement/engine";
import { kafkaName } from "@casement/kafka-streams";
import { type Plan, type PlanNode, parseJson, stringifyJson } from "@casement/topology";
import { z } from "zod";
import { replaceDurably } from "../../../platform/durable-files.ts";
import { codeOf } from "../../../platform/errors.ts";
import type { Launch } from "../../interface/engine.ts";
import { telemetryOf } from "../telemetry/nodes.ts";
import { savedViewSchema } from "../telemetry/reports.ts";
import type { ChangeLog } from "./change-log.ts";
import { ALERTS_SHOWN, EVENTS_SHOWN, timeOrderGrace } from "./event-answers.ts";
import type { StreamsInspector } from "./inspector.ts";
import { ROWS_ALONE_SHOWN } from "./join-answers.ts";
import type { Pages } from "./pages.ts";
import { type Listing, pageSchema } from "./questions.ts";
import { nameOfListing } from "./saved-pages.ts";
import { findTable, tablePortsOf } from "./tables.ts";

const ROWS_SAVED = 10_000;
const GROUPS_SAVED = 200;
const ENTRIES_SAVED = {
  groups: GROUPS_SAVED,
  attempts: GROUPS_SAVED,
  alone: ROWS_ALONE_SHOWN,
  alerts: ALERTS_SHOWN,
  waiting: EVENTS_SHOWN,
};
/** Instances that don't answer must not hold up a stop. */
const PATIENCE_MS = 5000;

const storedSchema = z.object({
  pages: z.record(z.string(), pageSchema),
  changes: z.array(
    z.object({
      node: z.string(),
      port: z.string(),
      total: z.number(),
      latest: z.array(z.custom<RowChange>()),
    }),
  ),
});

const snapshotSchema = storedSchema.extend({
  format: z.literal(1),
  version: z.number(),
  view: savedViewSchema,
});

/** The first page of all that the tasks can list. */
export type Stored = z.infer<typeof storedSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;

/** Leaves out what can't be read in time. */
export async function readStored(plan: Plan, pages: Pages, inspector: StreamsInspector): Promise<Stored> {
  const stored: Stored = { pages: {}, changes: [] };
  async function keep(listing: Listing, limit: number, log?: ChangeLog): Promise<void> {
    const page = await pages.read(listing, { limit, counts: true }, log);
    if (!page.partial) stored.pages[nameOfListing(listing)] = page;
  }
  const reads = plan.nodes.flatMap((node) => {
    const tables =
      node.type === "sink" ? [] : tablePortsOf(node).flatMap((port) => findTable(plan, node, port) ?? []);
    const rows = tables.map(async (table) => {
      const log = inspector.changesOf(table);
      for (const part of table.parts) await keep(part, ROWS_SAVED, log);
      stored.changes.push({ node: node.id, port: table.port, total: log.total, latest: log.latest });
    });
    return [
      ...rows,
      ...otherListings(node).map((listing) =>
        keep({ listing, node: kafkaName(node.id) }, ENTRIES_SAVED[listing]),
      ),
    ];
  });
  await Promise.race([Promise.allSettled(reads), sleep(PATIENCE_MS, undefined, { ref: false })]);
  return stored;
}

function otherListings(node: PlanNode): (keyof typeof ENTRIES_SAVED)[] {
  const own = telemetryOf(node.type).listings(node);
  return timeOrderGrace(node) === null ? own : [...own, "waiting"];
}

function pathOf({ stateFolder }: Launch): string {
  return join(stateFolder, "snapshot.json");
}

export async function writeSnapshot(
  launch: Launch,
  saved: Omit<Snapshot, "format" | "version">,
): Promise<void> {
  await mkdir(launch.stateFolder, { recursive: true });
  await replaceDurably(pathOf(launch), stringifyJson({ format: 1, version: launch.version, ...saved }));
}

/** Null if this version has none that can be read. It holds nothing that the next stop doesn't save again. */
export async function readSnapshot(launch: Launch): Promise<Snapshot | null> {
  try {
    const { data } = snapshotSchema.safeParse(parseJson(await readFile(pathOf(launch), "utf8")));
    return data?.version === launch.version ? data : null;
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

export function removeSnapshot(launch: Launch): Promise<void> {
  return rm(pathOf(launch), { force: true });
}

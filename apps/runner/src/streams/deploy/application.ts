import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodesOfType } from "@casement/topology";
import { z } from "zod";
import type { Launch } from "../../deployments/instance.ts";
import { CasementError } from "../../errors.ts";
import { withClient } from "../../kafka/client.ts";
import { commitGroupOffsets, listOffsets } from "../../kafka/offsets.ts";
import type { KafkaConnection } from "../../store/connection-schema.ts";

/** A deployment as Kafka knows it. Its offsets, changelogs and repartition topics all hang on the id. */
export interface Application {
  id: string;
  telemetryTopic: string;
  /** What the ids from before and after every reset start with. */
  family: string;
}

const savedSchema = z.object({
  format: z.literal(1),
  resets: z.int().min(0),
  /** By id: the fingerprints of the sources to which the group's offsets belong. */
  sources: z.record(z.string(), z.string().nullable()),
});

type Saved = z.infer<typeof savedSchema>;

/** A reset takes a new id, so it can't be half done. */
export function openApplication(launch: Launch): Application {
  const before = readSaved(launch);
  const resets = before === null ? 0 : before.resets + Number(launch.reset);
  if (resets !== before?.resets) save(launch, resets);
  const family = `casement-${launch.identity}-`;
  return { id: family + resets, telemetryTopic: `${family}${resets}-telemetry`, family };
}

/**
 * Kafka keeps offsets by topic, but a source that is new or changed must start over, as when it fills a table that
 * is emptied. The broker refuses this while any instance is in the group.
 */
export async function rewindChangedSources(launch: Launch, application: Application): Promise<void> {
  const { resets = 0, sources = {} } = readSaved(launch) ?? {};
  for (const { id, connector, fingerprint } of nodesOfType(launch.plan, "source")) {
    if (connector.kind !== "kafka" || sources[id] === fingerprint) continue;
    const { topic, from } = connector;
    await withClient(connectionOf(launch), async (client) => {
      // The instances report a missing topic.
      const partitions = [...((await client.findTopic(topic))?.leaders.keys() ?? [])];
      if (partitions.length === 0) return;
      const start = from === "earliest" ? "start" : from === "latest" ? "end" : from;
      await commitGroupOffsets(
        client,
        application.id,
        topic,
        await listOffsets(client, topic, partitions, start),
      );
    });
  }
  save(launch, resets);
}

function pathOf({ stateFolder }: Launch): string {
  return join(stateFolder, "application.json");
}

function readSaved(launch: Launch): Saved | null {
  const path = pathOf(launch);
  try {
    return existsSync(path) ? savedSchema.parse(JSON.parse(readFileSync(path, "utf8"))) : null;
  } catch (cause) {
    throw new CasementError(`${path} is damaged, or from a later release. Restore it from a backup.`, {
      cause,
    });
  }
}

function save(launch: Launch, resets: number): void {
  const sources = nodesOfType(launch.plan, "source").map(({ id, fingerprint }) => [id, fingerprint]);
  const saved: Saved = { format: 1, resets, sources: Object.fromEntries(sources) };
  const path = pathOf(launch);
  mkdirSync(launch.stateFolder, { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify(saved), { flush: true });
  renameSync(`${path}.new`, path);
}

/** Validation allows a Kafka Streams deployment one cluster. */
export function connectionOf({ connections }: Launch): KafkaConnection {
  const connection = Object.values(connections).find((each) => each.kind === "kafka");
  if (!connection) throw new CasementError("Kafka Streams needs a source that reads a Kafka topic.");
  return connection;
}

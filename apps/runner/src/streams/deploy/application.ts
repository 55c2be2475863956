import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Launch } from "../../deployments/instance.ts";
import { CasementError } from "../../errors.ts";
import type { KafkaConnection } from "../../store/connection-schema.ts";

/** A deployment as Kafka knows it. Its offsets, changelogs and repartition topics all hang on the id. */
export interface Application {
  id: string;
  telemetryTopic: string;
  /** The id before the last reset, whose internal topics can go. */
  replaces: string | null;
}

const saved = z.object({ format: z.literal(1), resets: z.int().min(0) });

/** A reset takes a new id, so it can't be half done. */
export function openApplication({ stateFolder, identity, reset }: Launch): Application {
  const path = join(stateFolder, "application.json");
  const resets = existsSync(path) ? readResets(path) + Number(reset) : 0;
  mkdirSync(stateFolder, { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify({ format: 1, resets }), { flush: true });
  renameSync(`${path}.new`, path);
  const idAfter = (count: number) => `casement-${identity}-${count}`;
  const id = idAfter(resets);
  return { id, telemetryTopic: `${id}-telemetry`, replaces: resets > 0 ? idAfter(resets - 1) : null };
}

function readResets(path: string): number {
  try {
    return saved.parse(JSON.parse(readFileSync(path, "utf8"))).resets;
  } catch (cause) {
    throw new CasementError(`${path} is damaged, or from a later release. Restore it from a backup.`, {
      cause,
    });
  }
}

/** Validation allows a Kafka Streams deployment one cluster. */
export function connectionOf({ connections }: Launch): KafkaConnection {
  const connection = Object.values(connections).find((each) => each.kind === "kafka");
  if (!connection) throw new CasementError("Kafka Streams needs a source that reads a Kafka topic.");
  return connection;
}

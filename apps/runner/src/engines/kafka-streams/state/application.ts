import { type KafkaClient, KafkaError, withClient } from "@casement/kafka-client";
import type { KafkaConnection } from "../../../connectors/kafka/connection.ts";
import { CasementError, OutageError } from "../../../platform/errors.ts";
import type { Launch } from "../../interface/engine.ts";

/** A deployment as Kafka knows it. Its offsets, changelogs and repartition topics all hang on the id. */
export interface Application {
  id: string;
  /** A reset or a restore starts a new one beside the last, so neither can be half done. */
  generation: number;
  telemetryTopic: string;
  /** All generations share it, so a rollback deletes no letter of records that it doesn't read again. */
  lettersTopic: string;
  /** What the ids of all generations start with. */
  family: string;
}

export function applicationOf({ identity }: Launch, generation: number): Application {
  const family = `casement-${identity}-`;
  return {
    id: family + generation,
    generation,
    telemetryTopic: `${family}${generation}-telemetry`,
    lettersTopic: `${family}letters`,
    family,
  };
}

/** Validation allows a Kafka Streams deployment one cluster. */
export function connectionOf({ connections }: Launch): KafkaConnection {
  const connection = Object.values(connections).find((each) => each.kind === "kafka");
  if (!connection) throw new CasementError("Kafka Streams needs a source that reads a Kafka topic.");
  return connection;
}

export function withCluster<T>(launch: Launch, work: (client: KafkaClient) => Promise<T>): Promise<T> {
  return withClient(connectionOf(launch), work).catch((error: unknown) => {
    throw error instanceof KafkaError ? new OutageError(error.message, { cause: error }) : error;
  });
}

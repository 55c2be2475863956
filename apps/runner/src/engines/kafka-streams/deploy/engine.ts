import { deleteTopics } from "@casement/kafka-client";
import { rollingObstacle } from "@casement/kafka-streams";
import type { Plan } from "@casement/topology";
import type { DeploymentEngine } from "../../interface/engine.ts";
import { openStopped } from "../inspection/stopped.ts";
import { pinSavepoint } from "../savepoints/pin.ts";
import { findLostInput } from "../savepoints/restore.ts";
import { applicationOf, withCluster } from "../state/application.ts";
import { readMetadata, writeMetadata } from "../state/metadata.ts";
import { reinstatePositions } from "../state/positions.ts";
import { reviewStored } from "../state/stored-state.ts";
import { checkBuild, checkEdits, checkPlacement } from "./check.ts";
import { StreamsDeployment } from "./deployment.ts";

export const kafkaStreamsEngine: DeploymentEngine = {
  launch: (launch, onReport) => new StreamsDeployment(launch, onReport),
  openStopped,
  remarks,

  async check(next) {
    const placement = await withCluster(next, (client) => checkPlacement(client, next));
    return [...checkEdits(next), ...placement, ...(await checkBuild(next))];
  },

  reviewState(current, next) {
    const metadata = readMetadata(current);
    const { id } = applicationOf(current, metadata.generation);
    return withCluster(current, (client) => reviewStored(client, id, metadata, next.plan));
  },

  pin(current, folder) {
    // This is the last moment at which metadata of format 1 can be read together with its version.
    const metadata = writeMetadata(current, readMetadata(current));
    const application = applicationOf(current, metadata.generation);
    return withCluster(current, async (client) => {
      await reinstatePositions(client, application.id, metadata);
      await pinSavepoint(client, application, metadata, folder);
    });
  },

  reviewRestore: (_, next) => withCluster(next, (client) => findLostInput(client, next.savepoint)),

  discard(current) {
    const { family } = applicationOf(current, 0);
    const isOwn = (topic: string) =>
      topic.startsWith(family) &&
      /^(trial-)?(letters|\d+-(.+-changelog|.+-repartition|telemetry|clocks|inspection))$/.test(
        topic.slice(family.length),
      );
    return withCluster(current, async (client) => {
      const topics = (await client.listTopics()).map(({ name }) => name).filter(isOwn);
      if (topics.length > 0) await deleteTopics(client, topics);
    });
  },
};

function remarks(deployed: Plan | null, next: Plan): string[] {
  const { instances } = next.deploy;
  if (deployed === null) {
    const count = instances === 1 ? "one instance" : `${instances} instances`;
    return [`The application is compiled, and then runs as ${count} on this machine.`];
  }
  const obstacle = rollingObstacle(deployed, next);
  if (obstacle === null) return ["If it is running, this is a rolling restart: one instance at a time."];
  return [
    `This can't be a rolling restart, because ${obstacle}. All instances stop, and start again on the new version.`,
    "The new version waits until any instances on other machines are stopped, as the two can't run side by side.",
  ];
}

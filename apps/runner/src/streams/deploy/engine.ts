import { rollingObstacle } from "@casement/kafka-streams";
import type { Plan } from "@casement/topology";
import type { DeploymentEngine } from "../../deployments/instance.ts";
import { StreamsDeployment } from "./deployment.ts";

export const kafkaStreamsEngine: DeploymentEngine = {
  launch: (launch, onReport) => new StreamsDeployment(launch, onReport),
  remarks,
};

function remarks(deployed: Plan | null, next: Plan): string[] {
  const { instances } = next.deploy;
  if (deployed === null) {
    const count = instances === 1 ? "one instance" : `${instances} instances`;
    return [`The application is built with Maven, and then runs as ${count} on this machine.`];
  }
  const obstacle = rollingObstacle(deployed, next);
  if (obstacle === null) return ["If it is running, this is a rolling restart: one instance at a time."];
  return [
    `This can't be a rolling restart, because ${obstacle}. All instances stop, and start again on the new version.`,
    "Stop any instances on other machines first, as the two versions can't run side by side.",
  ];
}

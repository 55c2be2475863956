// Casement as users run it: `casement serve`, with a deployment that a browser is watching.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { InspectionQuery } from "@casement/engine";
import type { DeploymentStatus } from "@casement/runner/api";
import { RunnerProcess, socketClient } from "@casement/test-kit/runner";
import type { Contender, Running, Trial } from "./contender.ts";
import { type JobName, topologyOf } from "./jobs.ts";

/** What the app asks for in turn while the job's main node is selected. */
function queriesOf(job: JobName): InspectionQuery[] {
  if (job === "route") return [{ type: "records", node: "byChannel", port: "web" }];
  if (job === "join") return (["join", "clock"] as const).map((type) => ({ type, node: "early" }));
  if (job === "aggregate" || job === "tables") {
    return [{ type: "table", node: job === "tables" ? "standing" : "totals" }];
  }
  const timeline: InspectionQuery = { type: "timeline", node: "totals", limit: 32 };
  const others = (["series", "clock", "drops"] as const).map((type) => ({ type, node: "totals" }));
  return [...Array.from({ length: 5 }, () => timeline), ...others];
}

/** At the app's pace: it rests for eight times as long as an answer took, and for at least 80 ms. */
async function keepAsking(
  ask: (query: InspectionQuery) => Promise<unknown>,
  job: JobName,
  signal: AbortSignal,
) {
  while (!signal.aborted) {
    for (const query of queriesOf(job)) {
      const askedAt = performance.now();
      await ask(query);
      await sleep(Math.max(80, 8 * (performance.now() - askedAt)), undefined, { signal });
    }
  }
}

async function startDeployment(trial: Trial, { inspected }: { inspected: boolean }): Promise<Running> {
  const runner = new RunnerProcess(join(trial.folder, "data"));
  await runner.start();
  const killWithUs = () => runner.kill();
  process.once("exit", killWithUs);
  const { api, close } = socketClient(runner.url);

  await api.connections.save.mutate({ kind: "kafka", name: "default", brokers: [trial.cluster.address] });
  const { id } = await api.topologies.create.mutate({
    topology: topologyOf(trial.job, trial.input, trial.name),
  });
  await api.deployments.deploy.mutate({ id, confirmed: true });

  const seen: { status: DeploymentStatus | null; fault: Error | null } = { status: null, fault: null };
  const onError = (error: Error) => Object.assign(seen, { fault: error });
  api.deployments.watchStatus.subscribe(
    { id },
    { onData: (status) => Object.assign(seen, { status }), onError },
  );
  const stopped = new AbortController();
  const ask = async (query: InspectionQuery) =>
    seen.status?.state === "running" && api.deployments.inspect.query({ id, query });
  if (inspected) keepAsking(ask, trial.job, stopped.signal).catch(onError);

  return {
    pids: () => [runner.pid ?? Number.NaN, seen.status?.pid ?? Number.NaN],
    assertHealthy() {
      runner.assertRunning();
      if (seen.fault) throw seen.fault;
      if (seen.status?.state === "failed" || seen.status?.restarts) {
        throw new Error(`The deployment failed: ${seen.status.problem?.message}`);
      }
    },
    async stop() {
      stopped.abort();
      await close();
      await runner.kill("SIGTERM");
      process.off("exit", killWithUs);
    },
  };
}

export function casement({ inspected }: { inspected: boolean }): Contender {
  const name = inspected ? "Casement with an inspector open" : "Casement";
  return { name, isJvm: false, start: (trial) => startDeployment(trial, { inspected }) };
}

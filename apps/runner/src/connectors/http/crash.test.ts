import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { chain, fileSource, project, times } from "../../pipeline/testing/topologies.ts";
import { startCasement } from "../../run/testing/command.ts";
import { firstSuccessesByKey, httpSink, inOrderByKey, startEndpoint } from "./testing/endpoint.ts";

const KILLS = 10;
const TASKS = 25_000;

test("killed ten times, it loses no task, and each key's tasks first succeed in order", async () => {
  const tasks = times(TASKS, (n) => ({ k: `key${(n * 7) % 500}`, t: n, n }));
  const done = new Set();
  let calls = 0;
  let onProgress = () => {};
  const endpoint = await startEndpoint(async ({ task }) => {
    await sleep(20);
    if (++calls % 100 === 0) return 500;
    done.add(task.n);
    onProgress();
    return 200;
  });
  const { path, state } = project(chain(fileSource(), httpSink(endpoint, { concurrency: 200 })), tasks);
  const start = () => startCasement(["run", path, "--state", state, "--checkpoint-ms", "50"]);

  for (let kill = 1; kill <= KILLS; kill++) {
    const run = start();
    onProgress = () => done.size >= (kill * TASKS) / (KILLS + 2) && run.child.kill("SIGKILL");
    expect((await run.ended).signal, run.output.stderr).toBe("SIGKILL");
  }
  const last = await start().ended;
  expect(last.stderr).toContain(`read ${TASKS}, written ${TASKS}, dropped 0`);
  expect(firstSuccessesByKey(endpoint)).toEqual(inOrderByKey(tasks));

  // Kills made it repeat tasks, and each task has had one key, which no other has had.
  expect(endpoint.succeeded.length).toBeGreaterThan(TASKS);
  expect(new Set(endpoint.calls.map(({ id }) => id)).size).toBe(TASKS);
  expect(new Set(endpoint.calls.map(({ id, body }) => id + body)).size).toBe(TASKS);
});

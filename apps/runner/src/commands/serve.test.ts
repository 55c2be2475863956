import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../pipeline/testing/folders.ts";
import { casement, parseLines } from "../run/testing/command.ts";
import { spawnRunner } from "../server/testing/runner.ts";
import { at, counted, postedCounts } from "../server/testing/topologies.ts";

test("after kill -9 of the runner, its deployments come back with their open windows", async () => {
  const first = await spawnRunner();
  const id = await first.deploy(postedCounts());
  await first.post(id, at("a", 1, 2));
  await first.kill("SIGKILL");

  const { post, rows, until } = await spawnRunner({ data: first.data });
  await until(id, { state: "running" });
  await post(id, at("a", 3, 10));
  await expect.poll(async () => counted(await rows(id))).toEqual([["a", 0, 3]]);
});

test("SIGTERM takes a last checkpoint, and a copy of the folder goes on from it", async () => {
  const first = await spawnRunner();
  const id = await first.deploy(postedCounts());
  // A paused deployment reads nothing, so the counts after the restore can only come from the checkpoint.
  await first.post(id, at("a", 1, 2));
  await first.until(id, { metrics: { read: 2 } });
  await first.api.deployments.pause.mutate({ id });
  const { status, stderr } = await first.kill("SIGTERM");
  expect(status).toBe(0);
  expect(parseLines(stderr).slice(-2)).toMatchObject([
    { level: "info", deployment: id, state: "stopped", time: expect.stringMatching(/^\d{4}-.*Z$/) },
    { msg: "stopped" },
  ]);

  const data = join(tempFolder(), "restored");
  cpSync(first.data, data, { recursive: true });
  const { until } = await spawnRunner({ data });
  const { metrics } = await until(id, { state: "paused" });
  expect(metrics).toMatchObject({ read: 2, nodes: { counts: { openWindows: 1 } } });
});

test("says what to do when the port or the folder is taken, or the folder is not ours", async () => {
  const { child, data, url } = await spawnRunner();
  const { port } = new URL(url);
  const documents = tempFolder();
  writeFileSync(join(documents, "letter.txt"), "");

  for (const [args, status, message] of [
    [["--port", port, "--data", tempFolder()], 1, `Port ${port} on 127.0.0.1 is taken`],
    [["--port", "0", "--data", data], 1, `is in use by another runner (process ${child.pid} `],
    [["--port", "0", "--data", documents], 2, "not a Casement data folder"],
    [["--port", "http"], 2, "whole number"],
  ]) {
    expect(await casement(["serve", ...args])).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
  }
});

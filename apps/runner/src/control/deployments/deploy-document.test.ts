import { expect, test } from "vitest";
import { emptyStatus } from "../../engines/interface/status.ts";
import { startRunner } from "../../server/testing/runner.ts";
import { postedCounts } from "../../server/testing/topologies.ts";

const note = (id, text) => ({ id, text, x: 0, y: 0, width: 100, height: 50 });

test("a draft that follows a file keeps the notes that are in no version", async () => {
  const { api, edit, http, until } = await startRunner();
  const deploy = async (topology) =>
    (await http("POST", "/api/v1/deployments", { body: JSON.stringify({ topology }) })).json();
  const first = [note("note", "Stays"), note("note2", "Old words"), note("note3", "Leaves")];
  const { id } = (await deploy({ ...postedCounts(), notes: first })).deployment;
  await until(id, { state: "running" });
  const frames = [note("frame", "Drawn in the app")];
  await edit(id, {
    ...postedCounts(),
    notes: [first[0], note("note2", "New words"), first[2], note("note4", "From the app")],
    frames,
  });

  const notes = [first[0], first[1], note("note4", "From the file")];
  expect(await deploy({ ...postedCounts({ grace: "1s" }), notes })).toMatchObject({
    outcome: "deployed",
    deployment: { draftDiffers: false },
  });
  expect((await api.topologies.get.query({ id })).topology).toMatchObject({
    notes: [first[0], notes[2], note("note2", "New words"), note("note3", "From the app")],
    frames,
  });
});

test("refuses a file that would give a topology the name of another", async () => {
  const { api, http } = await startRunner();
  const create = (name) => api.topologies.create.mutate({ topology: { ...postedCounts(), name } });
  const [{ id }] = [await create("First"), await create("Second")];
  const body = JSON.stringify({ id, topology: { ...postedCounts(), name: "Second" } });
  const reply = await http("POST", "/api/v1/deployments", { body });
  expect(reply.status).toBe(409);
  expect((await reply.json()).error).toBe('There is already a topology named "Second". Choose another name.');
});

test("deploys the same document again after its rollout failed", async () => {
  let report = null;
  const launch = (_, onReport) => {
    report = (streams) => onReport({ ...emptyStatus(), state: "running", streams });
    return { ended: new Promise(() => {}), pid: null, stop: async () => {} };
  };
  const { http } = await startRunner({ engines: { builtin: { launch } } });
  const body = JSON.stringify({ topology: postedCounts() });
  const deploy = async () => (await http("POST", "/api/v1/deployments", { body })).json().outcome;

  expect(await deploy()).toBe("deployed");
  report({ rollout: { state: "rolling" } });
  expect(await deploy()).toBe("unchanged");
  report({ rollout: { state: "failed" } });
  expect(await deploy()).toBe("deployed");
});

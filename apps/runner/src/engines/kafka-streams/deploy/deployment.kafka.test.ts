import { createTopic as createNamedTopic, withClient } from "@casement/kafka-client";
import { createTopic, readRecords, uniqueName, writeRecords } from "@casement/kafka-client/testing";
import { countWindow, node } from "@casement/test-kit";
import { expect, inject, test } from "vitest";
import { quickStartFlags } from "../../../platform/java/java.ts";
import { spawnRunner } from "../../../server/testing/runner.ts";

const broker = inject("broker");
const cluster = { brokers: [broker] };
const patience = { interval: 250, timeout: 240_000 };

/** Counts visits by the tier that a table gives each user. */
function drawing({ visits, users, out }, rightKey) {
  const nodes = [
    node("visits", "source", { connector: "kafka", topic: visits }),
    node("users", "source", { connector: "kafka", topic: users }),
    node("lookup", "join", { with: "table", loadFirst: true, rightKey }),
    countWindow({ groupBy: "right.tier" }),
    node("out", "sink", { connector: "kafka", topic: out, createTopic: true }),
  ];
  const edges = [
    { from: "visits", to: "lookup", toPort: "left" },
    { from: "users", to: "lookup", toPort: "right" },
    { from: "lookup", to: "counts" },
    { from: "counts", to: "out" },
  ];
  return { format: 1, name: "Tiers", deploy: { engine: "kafka-streams" }, nodes, edges };
}

test("a deployment names a missing topic, and keeps its state through a pause and a redeploy, until a reset", async () => {
  const runner = await spawnRunner({ env: { JDK_JAVA_OPTIONS: quickStartFlags.join(" ") } });
  const { api } = runner;
  const topics = {
    visits: uniqueName("visits"),
    users: await createTopic(broker, "users"),
    out: uniqueName("out"),
  };
  await api.connections.save.mutate({ kind: "kafka", name: "default", ...cluster });
  const id = await runner.create(drawing(topics, "id"));
  const until = (expected) => expect.poll(() => runner.status(id), patience).toMatchObject(expected);
  const visit = (key, ...seconds) =>
    writeRecords(
      broker,
      topics.visits,
      seconds.map((second) => ({ key, value: {}, timestamp: second * 1000 })),
    );
  const results = async () =>
    (await readRecords(broker, topics.out)).map(({ key, value }) => `${key} ${JSON.parse(value).n}`);

  await expect(api.deployments.deploy.mutate({ id, confirmed: true })).rejects.toThrow(
    `no topic "${topics.visits}"`,
  );

  await withClient(cluster, (client) => createNamedTopic(client, { name: topics.visits, partitions: 1 }));
  await writeRecords(broker, topics.users, [{ value: { id: "7", name: "ann", tier: "gold" } }]);
  await visit("7", 1, 2);
  await api.deployments.deploy.mutate({ id, confirmed: true });
  await until({ state: "running", metrics: { read: 3, nodes: { counts: { clock: 2000, openWindows: 1 } } } });
  const timeline = await api.deployments.inspect.query({ id, query: { type: "timeline", node: "counts" } });
  expect(timeline.rows).toMatchObject([
    { key: "gold", windows: [{ start: 0, state: "open", aggregates: { n: 2 } }] },
  ]);

  await api.deployments.pause.mutate({ id });
  await until({ state: "paused", streams: { instances: [{ state: "paused" }] } });
  await visit("7", 3, 4);
  await until({ lanes: { visits: [{ lag: 2 }] }, metrics: { read: 3 } });
  await api.deployments.resume.mutate({ id });
  await until({ state: "running", metrics: { read: 5 } });

  // The table is emptied and read again under its new key, while the window behind it keeps its count.
  await runner.edit(id, drawing(topics, "name"));
  expect((await api.deployments.review.query({ id })).remarks[0]).toContain("can't be a rolling restart");
  await api.deployments.deploy.mutate({ id, confirmed: true });
  await visit("ann", 5, 15);
  await expect.poll(results, patience).toEqual(["gold 5"]);

  await visit("ann", 6);
  await writeRecords(broker, topics.visits, [{ key: "ann", value: "{broken", timestamp: 15_000 }]);
  await expect.poll(() => api.letters.overview.query({ id }), patience).toMatchObject({ waiting: 2 });
  const { causes, topic } = await api.letters.overview.query({ id });
  const listed = async (query) => (await api.letters.list.query({ id, query })).letters;
  const unreadable = causes.find(({ reason }) => reason === "unreadable");
  expect(await listed({ causes: [unreadable.id] })).toMatchObject([
    { node: "visits", key: "ann", origin: { partition: 0, offset: 7 }, content: { text: "{broken" } },
  ]);
  expect(await listed({ contains: "gold" })).toMatchObject([
    { node: "counts", reason: "late", timestamp: 6000 },
  ]);
  await expect(api.letters.send.mutate({ id, sending: {} })).rejects.toThrow("On Kafka Streams");

  const { streams } = await runner.status(id);
  await api.deployments.deploy.mutate({ id, confirmed: true, reset: true });
  await expect.poll(results, patience).toEqual(["gold 5", "gold 1"]);
  const left = await withClient(cluster, (client) => client.listTopics());
  expect(left.filter(({ name }) => name.startsWith(streams.applicationId))).toEqual([]);
  await api.deployments.stop.mutate({ id });
  expect((await listed({})).length).toBeGreaterThanOrEqual(2);
  await api.topologies.delete.mutate({ id });
  await expect.poll(() => withClient(cluster, (client) => client.findTopic(topic)), patience).toBeNull();
}, 600_000);

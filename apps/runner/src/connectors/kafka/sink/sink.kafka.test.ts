import { partitionOfKey, Slice, withClient } from "@casement/kafka-client";
import { createTopic, uniqueName, writeRecords } from "@casement/kafka-client/testing";
import { chain, fileSource, node, tableSink, times, withBranch } from "@casement/test-kit";
import { project } from "@casement/test-kit/vitest";
import { describe, expect, test } from "vitest";
import { broker, catchUp, committed, committedValues, kafkaSink, kafkaSource } from "../testing/pipelines.ts";

const writing = (source, sink, records = []) =>
  project(withBranch(chain(source, sink), "write", "dropped", tableSink()), records);
const fromFile = (sink, records, config = {}) => writing(fileSource(config), sink, records);
const failures = ({ values }) => values().map(({ reason, message }) => `${reason}: ${message}`);
const findTopic = (topic) => withClient({ brokers: [broker] }, (client) => client.findTopic(topic));

describe("what it writes", () => {
  test.each(["json", "text"])(
    "passes %s records on byte for byte, with headers and tombstones",
    async (format) => {
      const [input, output] = [await createTopic(broker, "in"), uniqueName("out")];
      const headers = [
        { name: "a", value: Buffer.from([0xff]) },
        { name: "a", value: null },
      ];
      await writeRecords(broker, input, [
        {
          key: Buffer.from([0xff, 0xfe]),
          value: '{ "big" : 1.50e2,\n"é": 9007199254740993 }',
          timestamp: 0,
          headers,
        },
        { key: "gone", value: null, timestamp: 1 },
        { value: format === "json" ? "null" : Buffer.from([0xc3, 0x28]), timestamp: 2 },
      ]);
      await catchUp(
        writing(kafkaSource(input, { format }), kafkaSink(output, { format, compression: "lz4" })),
        // One transaction, as a commit's marker between the records would shift their offsets.
        { checkpointIntervalMs: 600_000 },
      );
      expect(await committed(output)).toEqual(await committed(input));
    },
  );

  test("creates its topic, and partitions as Java does", async () => {
    const topic = uniqueName("new");
    await catchUp(
      fromFile(
        kafkaSink(topic, { partitions: 5 }),
        times(100, (t) => ({ k: `ключ ${t}`, t })),
      ),
    );
    const written = await committed(topic);
    expect(written).toHaveLength(100);
    for (const { key, keyBytes, value, timestamp, partition } of written) {
      expect([key, partition]).toEqual([`ключ ${timestamp}`, partitionOfKey(new Slice().set(keyBytes), 5)]);
      expect(JSON.parse(value)).toEqual({ k: key, t: timestamp });
    }
  });

  test("spreads records without a key over the partitions", async () => {
    const topic = await createTopic(broker, "spread", 3);
    await catchUp(
      fromFile(
        kafkaSink(topic),
        times(1000, (t) => ({ t })),
      ),
    );
    expect(new Set((await committed(topic)).map(({ partition }) => partition)).size).toBe(3);
  });

  test("writes keys as Java's long, and drops one that is no such number", async () => {
    const topic = uniqueName("longs");
    const keys = [9007199254740993n, -1, "abc", 2n ** 63n];
    const run = await catchUp(
      fromFile(
        kafkaSink(topic, { keyFormat: "long" }),
        keys.map((k) => ({ k, t: 1 })),
      ),
    );
    expect((await committed(topic)).map(({ keyBytes }) => keyBytes.toString("hex"))).toEqual([
      "0020000000000001",
      "ffffffffffffffff",
    ]);
    expect(failures(run)).toEqual(
      times(2, () => "failed: The key is not a whole number that fits a Java long."),
    );
  });

  test("holds its source back while it is full, and loses nothing", async () => {
    const topic = await createTopic(broker, "much", 2);
    await catchUp(
      fromFile(
        kafkaSink(topic),
        times(400, (t) => ({ k: t, t, pad: "x".repeat(100_000) })),
      ),
    );
    expect((await committed(topic)).map(({ timestamp }) => timestamp).sort((a, b) => a - b)).toEqual(
      times(400, (t) => t),
    );
  });
});

describe("topicFrom", () => {
  const byCategory = (prefix, config = {}) =>
    kafkaSink(undefined, { topicFrom: `"${prefix}-" + category`, ...config });

  test("chooses and creates a topic for each record, in order", async () => {
    const prefix = uniqueName("split");
    const records = times(3000, (t) => ({ k: "k", t, category: "abc"[t % 3] }));
    await catchUp(fromFile(byCategory(prefix), records));
    for (const category of "abc") {
      expect(await committedValues(`${prefix}-${category}`)).toEqual(
        records.filter((record) => record.category === category),
      );
    }
  });

  test("drops a record whose topic has no name or doesn't exist", async () => {
    const prefix = uniqueName("known");
    const known = await createTopic(broker, prefix);
    const categories = [null, "a b", "other", known.slice(prefix.length + 1)];
    const run = await catchUp(
      fromFile(
        byCategory(prefix, { createTopic: false }),
        categories.map((category) => ({ t: 1, category })),
      ),
    );
    expect(failures(run)).toEqual([
      expect.stringContaining("failed: topicFrom gave null."),
      expect.stringContaining(`topicFrom gave "${prefix}-a b".`),
      expect.stringContaining(`Kafka has no topic "${prefix}-other".`),
    ]);
    expect(await committed(known)).toHaveLength(1);
    expect(await findTopic(`${prefix}-other`)).toBeNull();
  });

  test("keeps the headers of a record whose value was changed", async () => {
    const [input, prefix] = [await createTopic(broker, "in"), uniqueName("tagged")];
    const headers = [{ name: "to", value: Buffer.from("eu") }];
    await writeRecords(broker, input, [{ value: { n: 1 }, headers }]);
    await catchUp(
      project(
        chain(
          kafkaSource(input),
          node("tag", "map", { set: { category: "$headers.to" } }),
          byCategory(prefix),
        ),
      ),
    );
    expect(await committed(`${prefix}-eu`)).toMatchObject([{ value: '{"n":1,"category":"eu"}', headers }]);
  });
});

describe("a topic's rules", () => {
  test("cost only the record that breaks them", async () => {
    const configs = {
      "max.message.bytes": "2000",
      "cleanup.policy": "compact",
      "message.timestamp.after.max.ms": "3600000",
    };
    const topic = await createTopic(broker, "strict", 1, configs);
    const t = Date.now();
    const good = times(100, (n) => ({ k: n, t }));
    const bad = [{ k: "big", t, pad: "x".repeat(2000) }, { t }, { k: "early", t: t + 86_400_000 }];
    const run = await catchUp(fromFile(kafkaSink(topic), [...bad, ...good], { maxAhead: null }));
    expect(failures(run)).toEqual([
      expect.stringContaining("takes at most 2000 bytes"),
      expect.stringContaining("takes no record without a key"),
      expect.stringContaining("takes no timestamp this far ahead"),
    ]);
    expect(await committedValues(topic)).toEqual(good);
    expect(run.status().metrics.nodes.write).toMatchObject({ out: 100, dropped: { failed: 3 } });
  });

  test("bring a warning when results are older than the retention", async () => {
    const topic = await createTopic(broker, "brief", 1, { "retention.ms": "86400000" });
    expect((await catchUp(fromFile(kafkaSink(topic), [{ t: Date.now() }]))).warnings()).toEqual([]);
    const { warnings } = await catchUp(
      fromFile(kafkaSink(topic), [{ t: Date.now() }, { t: Date.UTC(2015, 8, 12) }]),
    );
    expect(warnings()).toEqual([
      expect.stringMatching(/^Results dated 2015-09-12.* older than the retention of the topic "brief/),
    ]);
  });

  test("stop the start when the topic is missing and may not be created, or can't be", async () => {
    const topic = uniqueName("absent");
    await expect(catchUp(fromFile(kafkaSink(topic, { createTopic: false })))).rejects.toThrow(
      "turn on createTopic",
    );
    await expect(catchUp(fromFile(kafkaSink(topic, { replicationFactor: 3 })))).rejects.toThrow(
      "INVALID_REPLICATION_FACTOR",
    );
  });
});

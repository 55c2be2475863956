import { chain, countWindow, fileSink, fileSource, node, times, withBranch } from "@casement/test-kit";
import { project } from "@casement/test-kit/vitest";
import { boardOf, checkTopology } from "@casement/topology";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gate, httpSink, startEndpoint } from "../../../connectors/http/testing/endpoint.ts";
import { connectors } from "../../../connectors/registry.ts";
import { FencedError, OutageError } from "../../../platform/errors.ts";
import { startPipeline } from "../testing/pipelines.ts";

const records = times(20_000, (n) => ({ k: "a", t: n * 100 }));
const topicSink = node("topic", "sink", { connector: "kafka", topic: "out" });

/**
 * Stands in for a system with transactions, to fail at a chosen step of a commit, which a real broker can't
 * be made to do. `interfere` is called before and after each commit takes effect.
 */
function transactionalSystem(interfere) {
  const system = { committedId: null, output: [], prepare: async () => null };
  const openSink = async (_node, { requestCheckpoint }) => {
    system.requestCheckpoint = requestCheckpoint;
    const pending = [];
    return {
      transaction: {
        recover: async () => system.committedId,
        async commit(id) {
          const writes = pending.length > 0;
          if (writes) interfere("before");
          system.committedId = id;
          system.output.push(...pending.splice(0));
          if (writes) interfere("after");
        },
      },
      start: async () => {},
      write: ({ value }) => pending.push([value.windowStart, value.n]),
      isFull: () => false,
      prepare: () => system.prepare(),
      close: async () => {},
    };
  };
  const opening = vi.spyOn(connectors.kafka.sink, "open").mockImplementation(openSink);
  onTestFinished(() => opening.mockRestore());
  return system;
}

describe("with a sink that has transactions", () => {
  const counting = () => project(chain(fileSource(), countWindow(), topicSink), records);

  test.each(["before", "after"])(
    "an outage just %s a commit shows, heals, and repeats nothing",
    async (step) => {
      let failures = 2;
      const system = transactionalSystem((at) => {
        if (at === step && failures-- > 0) throw new OutageError("The broker is away.");
      });
      const run = startPipeline(counting(), { checkpointIntervalMs: 1 });
      await expect
        .poll(run.status, { interval: 5 })
        .toMatchObject({ state: "outage", problem: { kind: "outage" } });
      expect(await run.ended).toBe("finished");
      expect(system.output).toEqual(times(200, (window) => [window * 10_000, 100]));
      expect(run.status()).toMatchObject({ problem: null, metrics: { read: 20_000, written: 200 } });
    },
  );

  test.each([
    ["being fenced", new FencedError("Another copy took over."), {}, "fenced"],
    ["an outage with no state to go back to", new OutageError("It is away."), { state: undefined }, "outage"],
  ])("%s is final", async (_, error, options, kind) => {
    transactionalSystem(() => {
      throw error;
    });
    const run = startPipeline(counting(), options);
    await expect(run.ended).rejects.toBe(error);
    expect(run.status()).toMatchObject({ state: "failed", problem: { kind } });
  });
});

test("a task that is done while a checkpoint is being taken gets into the next one", async () => {
  const { opened, open } = gate();
  const endpoint = await startEndpoint(() => opened);
  const inbox = node("in", "source", { connector: "http" });
  const saved = project(withBranch(chain(inbox, httpSink(endpoint)), "in", "out", topicSink));
  const system = transactionalSystem(() => {});
  const first = startPipeline(saved);
  const post = (body) => first.pipeline.ingest("in", Buffer.from(body));
  await expect.poll(() => first.status().state).toBe("running");
  await post("1");
  await expect.poll(() => endpoint.open).toBe(1);

  // The second sink prepares after the HTTP sink has saved the task as unfinished.
  system.prepare = async () => {
    open(200);
    await expect.poll(() => first.status().tasks.send.done).toBe(1);
    return null;
  };
  first.pipeline.setPaused(true);
  system.requestCheckpoint();
  await expect
    .poll(() => first.status())
    .toMatchObject({ tasks: { send: { done: 1 } }, checkpoint: { current: true } });
  await first.stop();

  const second = startPipeline(saved, { paused: true });
  await expect.poll(() => second.status().state).toBe("paused");
  expect(second.status().tasks.send).toMatchObject({ done: 1, queued: 0 });
});

test("with nothing to do, it leaves the disk and the processor alone", async () => {
  const run = startPipeline(project(chain(node("in", "source", { connector: "http" }), fileSink())));
  await expect.poll(() => run.status().checkpoint?.current).toBe(true);
  const { id } = run.status().checkpoint;
  const advance = vi.spyOn(run.pipeline.engine, "advance");
  const startedAt = performance.now();
  await expect.poll(() => advance.mock.calls.length).toBeGreaterThan(10);
  // A slow machine only lowers this. A loop that spins makes it hundreds.
  expect(advance.mock.calls.length / (performance.now() - startedAt)).toBeLessThan(0.5);
  expect(run.status().checkpoint.id).toBe(id);
});

/** Starts a step of 2,000 changes, and leaves it held up by a full sink. */
function heldUpStep() {
  const topology = chain(
    fileSource(),
    node("items", "flatten", { of: "items", as: "item" }),
    node("counts", "aggregate", { groupBy: "item", aggregates: [{ as: "n", fn: "count" }] }),
    topicSink,
  );
  return heldUp(topology, [{ k: "a", t: 1, items: times(2000, (n) => n) }]);
}

async function heldUp(topology, input) {
  const sink = { written: 0, isFull: true, isAway: false };
  const opening = vi
    .spyOn(connectors.kafka.sink, "open")
    .mockImplementation(async (_node, { wake, fail }) => {
      if (sink.isAway) throw new OutageError("The broker is away.");
      Object.assign(sink, { wake, fail });
      const isFull = () => sink.isFull && sink.written > 0;
      return {
        start: async () => {},
        write: () => sink.written++,
        isFull,
        prepare: async () => null,
        close: async () => {},
      };
    });
  onTestFinished(() => opening.mockRestore());
  const { pipeline } = startPipeline(project(topology, input));
  await vi.waitFor(() => expect(sink.written).toBeGreaterThan(0), { timeout: 20_000 });
  return { pipeline, sink };
}

test("a table is read only between steps, also while a full sink holds one up", async () => {
  const { pipeline, sink } = await heldUpStep();
  const table = pipeline.inspect({ type: "table", node: "counts" });
  await pipeline.inspect({ type: "drops", node: "counts" });
  expect(sink.written).toBeLessThan(2000);
  sink.isFull = false;
  sink.wake();
  expect((await table).total).toBe(2000);
});

test("a tile never totals part of a window, as it waits for the step that closes it", async () => {
  const counting = chain(fileSource(), countWindow(), topicSink);
  const drawing = withBranch(
    counting,
    counting.nodes[1].id,
    "out",
    node("shown", "sink", { connector: "table", tiles: [{ show: "figure" }] }),
  );
  const { pipeline, sink } = await heldUp(
    drawing,
    times(2000, (n) => ({ k: `k${n}`, t: 1 })),
  );
  const [{ spec }] = boardOf(drawing, checkTopology(drawing).plan);
  const tile = pipeline.inspect({ type: "tile", node: "shown", spec });
  expect((await pipeline.inspect({ type: "rows", node: "shown" })).total).toBeLessThan(2000);
  sink.isFull = false;
  sink.wake();
  expect((await tile).content.value).toBe(2000);
});

test("a query for a table names the outage that has cut a step short", async () => {
  const { pipeline, sink } = await heldUpStep();
  sink.isAway = true;
  sink.fail(new OutageError("The broker is away."));
  await expect.poll(() => pipeline.status().state).toBe("outage");
  await expect(pipeline.inspect({ type: "table", node: "counts" })).rejects.toThrow(
    /cut off.*broker is away/,
  );
});

import type {
  InspectionAnswer,
  InspectionQuery,
  ResultQuery,
  SampleRecord,
  SavedTest,
  TraceAnswer,
  TracePage,
  TraceQuery,
} from "@casement/engine";
import type { Plan, Topology, TopologyNode } from "@casement/topology";
import { createStore } from "zustand";
import { errorMessage } from "../../widgets/index.ts";
import type { Editor } from "../editor/store.ts";
import type { FeedStore } from "../inspection/feed.ts";
import { Refresher } from "../inspection/refresher.ts";
import { asRerun, type RerunHandle, type RerunWatcher } from "../inspection/rerun.ts";
import type { Subject } from "../inspection/subject.ts";
import type { Samples } from "../samples/samples.ts";
import { findArrivals } from "./arrivals.ts";
import type { Frame, Position } from "./player.ts";
import { type Runnable, runnablePart, withPinnedSources } from "./runnable.ts";
import { PreviewWorker } from "./worker-client.ts";

interface PreviewInputs {
  editor: Editor;
  samples: Samples;
  feed: FeedStore;
}

export interface PreviewState {
  /** Where the user wants to be. `frame` follows. */
  position: Position;
  /** What the worker last ran, and how that stands. */
  plan: Plan | null;
  /** What that plan was made of. */
  topology: Topology | null;
  frame: Frame | null;
  /** Nodes that run with their last good settings, since the draft's have an error. */
  stale: string[];
  error: string | null;
}

/** Keeps a worker in step with the draft, its samples and the position, until it is closed. */
export class Preview implements Subject {
  readonly mode = "preview";
  readonly store = createStore<PreviewState>(() => ({
    position: "last",
    plan: null,
    topology: null,
    frame: null,
    stale: [],
    error: null,
  }));
  readonly #inputs: PreviewInputs;
  readonly #subscriptions: (() => void)[];
  readonly #refresher = new Refresher(() => this.#refresh().then(() => 0));
  #worker = new PreviewWorker();
  /** What the worker has been given. */
  #sent: { plan: Plan | null; samples: Map<string, SampleRecord[]> } = { plan: null, samples: new Map() };
  #runnable: Runnable | null = null;
  #lastGood: ReadonlyMap<string, TopologyNode> = new Map();
  #arrivalsDue = false;
  #closed = false;

  constructor(inputs: PreviewInputs) {
    this.#inputs = inputs;
    this.#subscriptions = [
      // The problems are checked anew on every edit but a move.
      inputs.editor.subscribe((now, before) => now.problems !== before.problems && this.#replan()),
      inputs.samples.store.subscribe((now, before) => now.held !== before.held && this.#replan()),
      this.store.subscribe((now, before) => now.position !== before.position && this.#refresher.now()),
    ];
    this.#refresher.now();
  }

  seek(position: Position): void {
    this.store.setState({ position });
  }

  saveTest(): Promise<SavedTest> {
    return this.#worker.call((player) => player.saveTest());
  }

  async inspect<Query extends InspectionQuery>(query: Query): Promise<InspectionAnswer<Query>> {
    const [answer] = await this.#worker.call((player) => player.inspect([query]));
    return answer as InspectionAnswer<Query>;
  }

  trace(query: TraceQuery, watcher: RerunWatcher<TraceAnswer>): RerunHandle {
    return asRerun(
      this.#worker.call<TraceAnswer>((player) => player.trace(query)),
      watcher,
    );
  }

  tracedRecords(query: ResultQuery, watcher: RerunWatcher<TracePage>): RerunHandle {
    return asRerun(
      this.#worker.call((player) => player.tracedRecords(query)),
      watcher,
    );
  }

  tracedTest(query: ResultQuery, watcher: RerunWatcher<string>): RerunHandle {
    return asRerun(
      this.#worker.call((player) => player.tracedTest(query)),
      watcher,
    );
  }

  onChange(listener: () => void): () => void {
    return this.store.subscribe((now, before) => now.frame !== before.frame && listener());
  }

  restMs(): number {
    return 0;
  }

  close(): void {
    this.#closed = true;
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#refresher.cancel();
    this.#worker.end("The topology was closed.");
  }

  #replan(): void {
    this.#runnable = null;
    this.#refresher.now();
  }

  async #refresh(): Promise<void> {
    const { topology, problems } = this.#inputs.editor.getState();
    const pinned = [...this.#inputs.samples.store.getState().held.values()].flatMap(({ node, pinnedAt }) =>
      pinnedAt ? [node] : [],
    );
    this.#runnable ??= runnablePart(withPinnedSources(topology, problems, pinned), this.#lastGood);
    const { plan, stale, nodes, topology: running } = this.#runnable;
    this.#lastGood = nodes;
    if (!plan) return this.store.setState({ plan, stale, frame: null, error: null });
    try {
      await this.#send(plan);
      const frame = await this.#worker.call((player) => player.seek(this.store.getState().position));
      if (this.#closed) return;
      this.store.setState({ plan, topology: running, stale, frame, error: null });
      if (!frame.arrived) this.#refresher.soon();
      else if (this.#arrivalsDue && frame.played > 0) {
        this.#arrivalsDue = false;
        const samples = await findArrivals(this.#worker, plan, topology);
        if (!this.#closed) this.#inputs.feed.setState({ samples });
      }
    } catch (error) {
      if (!this.#closed) this.store.setState({ plan: null, frame: null, error: errorMessage(error) });
    }
  }

  async #send(plan: Plan): Promise<void> {
    if (this.#worker.ended) {
      this.#worker = new PreviewWorker();
      this.#sent = { plan: null, samples: new Map() };
    }
    const { held } = this.#inputs.samples.store.getState();
    const { samples } = this.#sent;
    for (const source of new Set([...held.keys(), ...samples.keys()])) {
      const records = held.get(source)?.records;
      if (records === samples.get(source)) continue;
      if (records) samples.set(source, records);
      else samples.delete(source);
      this.#arrivalsDue = true;
      await this.#worker.call((player) => player.setSample(source, records ?? null));
    }
    if (plan === this.#sent.plan) return;
    this.#arrivalsDue = true;
    await this.#worker.call((player) => player.setPlan(plan));
    this.#sent.plan = plan;
  }
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, InspectionAnswer, InspectionQuery } from "@casement/engine";
import { surpriseOfNote } from "@casement/topology";
import type { IngestResult } from "../../../connectors/api/source.ts";
import type { SkipOutcome, TaskControl, TaskSettings } from "../../../connectors/api/tasks.ts";
import { CasementError, InputError, OutageError } from "../../../platform/errors.ts";
import { Refusal } from "../../../platform/refusal.ts";
import type { PipelineProblem, PipelineState, PipelineStatus } from "../../interface/status.ts";
import { CheckpointStore, peekAtStore } from "../checkpoints/store.ts";
import { Controls } from "../controls/controls.ts";
import type { PipelineOptions } from "../controls/options.ts";
import type { Sinks } from "../io/sinks.ts";
import { usedBytes } from "./memory.ts";
import { problemOf } from "./problems.ts";
import type { Ending } from "./pump.ts";
import { restoreEngine } from "./restore.ts";
import { Session } from "./session.ts";
import { inspectionBackendFor } from "./state-backend.ts";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;
const CHECKPOINT_WAIT_MS = 3000;
const ROW_QUERIES = new Set<InspectionQuery["type"]>(["table", "rows", "ranking"]);

/** A running topology: what `casement run` and a deployment's process both drive. */
export class Pipeline {
  readonly #options: PipelineOptions;
  readonly #controls: Controls;
  #state: PipelineState = "starting";
  #problem: PipelineProblem | null = null;
  /** The session in progress, or else the last one that ran. */
  #session: Session | null = null;
  #engine: Engine | null = null;
  /** Those that `#engine` writes to. */
  #sinks: Sinks | null = null;

  constructor(options: PipelineOptions) {
    this.#options = options;
    this.#controls = new Controls(options);
  }

  /** Runs until the input ends or `stop` is called, through any outage. */
  async run(): Promise<Ending> {
    const { state } = this.#options;
    let store: CheckpointStore | null = null;
    try {
      if (state) store = await CheckpointStore.open(state.folder, state);
      const ending = await this.#runSessions(store).finally(() => store?.close());
      this.#enter(ending === "stopped" ? "stopped" : "finished");
      return ending;
    } catch (error) {
      if (error instanceof CasementError) this.#enter("failed", problemOf(error));
      throw error;
    }
  }

  /** In place of `run`: loads the last checkpoint, only to answer queries. */
  async loadForInspection(folder: string): Promise<void> {
    const options = { ...this.#options, resolvePath: undefined };
    const stateBackend = inspectionBackendFor(options, folder);
    this.#engine = (await restoreEngine(options, { stateBackend }, await peekAtStore(folder))).engine;
    this.#enter("stopped");
  }

  setPaused(paused: boolean): void {
    this.#controls.paused = paused;
    this.#controls.alarm.ring();
  }

  /** Brings the next checkpoint forward if there is anything new, and waits a while for it. */
  async checkpointSoon(): Promise<void> {
    const session = this.#session;
    const last = session?.checkpointer?.status();
    if (this.#state !== "running" || session === null || last?.current) return;
    session.wiring.checkpointRequested = true;
    this.#controls.alarm.ring();
    const deadline = performance.now() + CHECKPOINT_WAIT_MS;
    const isTaken = () => session.checkpointer?.status()?.id !== last?.id;
    while (!isTaken() && this.#state === "running" && performance.now() < deadline) await sleep(20);
  }

  /** A request for dead letters has been stored. */
  announceLetters(): void {
    this.#controls.hasLetterRequest = true;
    this.#controls.alarm.ring();
  }

  /** After `run` has ended with its input: true once there are letters to run again for, and false at a stop. */
  async awaitLetters(): Promise<boolean> {
    const controls = this.#controls;
    while (!controls.hasLetterRequest && !controls.stopSignal.aborted) await controls.alarm.wait(60_000);
    return !controls.stopSignal.aborted;
  }

  /** Makes `run` take a last checkpoint and return. */
  stop(): void {
    this.#controls.stop();
  }

  /** For queries. Throws until the state has been restored. */
  get engine(): Pick<Engine, "inspect" | "metrics"> {
    if (this.#engine === null) throw new CasementError("The deployment is still restoring its state.");
    return this.#engine;
  }

  /**
   * Halfway through a step, a table holds values that were never true, and a tile would total part of a window.
   * Such a query waits for the end.
   */
  async inspect(query: InspectionQuery): Promise<InspectionAnswer> {
    const readsTable = () =>
      ROW_QUERIES.has(query.type) &&
      this.#options.plan.nodes.some(({ id, gives }) => id === query.node && gives === "table");
    while (this.#engine?.midStep && (query.type === "tile" || readsTable())) {
      if (this.#problem !== null) {
        const why =
          "The deployment was cut off in the middle of a step, so its tables can't be read until it runs again.";
        throw new Refusal("SERVICE_UNAVAILABLE", `${why} ${this.#problem.message}`);
      }
      await this.#controls.stepEnds.next();
    }
    return this.engine.inspect(query);
  }

  async ingest(node: string, body: Uint8Array): Promise<IngestResult> {
    const source = this.#state === "running" ? this.#session?.sources.find(node) : undefined;
    if (source?.ingest) return source.ingest(body);
    if (source) throw new InputError("Records can be posted only to an HTTP source.", { node });
    return { outcome: "unavailable", message: `The source takes no records now. Its state: ${this.#state}.` };
  }

  configureTasks(node: string, settings: Partial<TaskSettings>): TaskSettings {
    const tasks = this.#tasksOf(node);
    tasks.configure(settings);
    const current = tasks.status().settings;
    this.#controls.taskSettings.set(node, current);
    return current;
  }

  skipTask(node: string, task: number): SkipOutcome {
    return this.#tasksOf(node).skip(task);
  }

  status(): PipelineStatus {
    const session = this.#session;
    const running = this.#state === "running" && session !== null;
    const tasks = [...(session?.sinks.tasks ?? [])].map(
      ([node, control]) => [node, control.status()] as const,
    );
    const holds = [...(session?.sinks.tasks ?? [])].flatMap(([node, control]) => {
      const message = control.describeHold();
      return message === null ? [] : [[node, message] as const];
    });
    const [outage] = running ? [...session.wiring.outages, ...holds] : [];
    let state = this.#state;
    if (running && this.#controls.paused) state = "paused";
    else if (outage) state = "outage";

    const metrics = this.#engine?.metrics() ?? null;
    if (metrics) this.#sinks?.countDeliveries(metrics);
    metrics?.surprises.unshift(...this.#controls.notes.map(surpriseOfNote));
    return {
      state,
      problem: outage ? problemOf(new OutageError(outage[1], { node: outage[0] })) : this.#problem,
      metrics,
      lanes: session?.sources.status() ?? {},
      tasks: Object.fromEntries(tasks),
      fullSinks: running ? session.sinks.full() : [],
      checkpoint: session?.checkpointer?.status() ?? null,
      memory: { usedBytes: usedBytes(), limitBytes: this.#options.memoryLimitBytes ?? null },
      ...(session?.history && { history: session.history.status() }),
      ...(session?.letters?.index.lastId && { deadLetters: session.letters.waiting }),
      ...(session?.sinks.isFinishing && { isFinishing: true }),
    };
  }

  #tasksOf(node: string): TaskControl {
    const tasks = this.#session?.sinks.tasks.get(node);
    if (tasks === undefined) throw new InputError("No HTTP sink of this name is running.", { node });
    return tasks;
  }

  async #runSessions(store: CheckpointStore | null): Promise<Ending> {
    const { stopSignal } = this.#controls;
    const identity = store?.identity ?? randomUUID();
    let backoffMs = FIRST_BACKOFF_MS;
    while (!stopSignal.aborted) {
      const session = new Session(this.#options, this.#controls, store, identity);
      const checkpointBefore = store?.checkpoint;
      try {
        return await session.run(
          () => this.#forgetSession(),
          () => {
            this.#session = session;
            this.#engine = session.engine;
            this.#sinks = session.sinks;
            this.#enter("running");
          },
        );
      } catch (error) {
        if (!(error instanceof OutageError) || !this.#canHeal(store)) throw error;
        this.#enter("outage", problemOf(error));
        // Until the outage is over, queries are answered from what was restored.
        this.#engine = session.engine ?? this.#engine;
        if (session.engine) this.#sinks = session.sinks;
      }
      if (store?.checkpoint !== checkpointBefore) backoffMs = FIRST_BACKOFF_MS;
      await sleep(backoffMs, undefined, { signal: stopSignal }).catch(() => "stopped");
      backoffMs = Math.min(backoffMs * 2, LONGEST_BACKOFF_MS);
    }
    return "stopped";
  }

  /**
   * Without a store, starting over would repeat the output. And a `run` that has never reached a system
   * more likely has its address wrong.
   */
  #canHeal(store: CheckpointStore | null): boolean {
    return store !== null && (this.#options.live || store.checkpoint !== null || this.#session !== null);
  }

  /** Lets go of the old state before the new is read, as two copies may not fit in memory. */
  #forgetSession(): void {
    this.#engine?.dispose();
    this.#engine = null;
    this.#session = null;
  }

  #enter(state: PipelineState, problem: PipelineProblem | null = null): void {
    this.#state = state;
    this.#problem = problem;
  }
}

import {
  type Counter,
  defaultOutput,
  failedCallCounter,
  type ScriptPlan,
  type TimedFunction,
} from "@casement/topology";
import type { ScriptLog } from "../../api/inspection.ts";
import { ScriptLogBuffer } from "../../api/script-log.ts";
import type {
  Answers,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
  StreamTime,
} from "../../operator-interface/operator.ts";
import { StreamRecord } from "../../records/record.ts";
import { savedFlag, savedTime } from "../../state/saved.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { type Forward, plainCall, quickCall, readForwards } from "./calls.ts";
import { ScriptClock } from "./clock.ts";
import type { StartQuickJS } from "./quickjs.ts";
import { lineIn, Sandbox, ScriptFailure, type Serve } from "./sandbox.ts";
import { ScriptStore } from "./store.ts";
import { toWire } from "./wire.ts";

export class ScriptOperator implements Operator {
  /** Only with `closeAfterIdle` does anything but its input move the clock. */
  readonly time?: StreamTime;
  private readonly clock: ScriptClock;
  private readonly sandbox: Sandbox;
  private readonly store: ScriptStore;
  private readonly outputs: Map<string, { send: Receiver }>;
  private readonly logs = new ScriptLogBuffer();
  /** The timestamp of the record, punctuation or timer in hand. */
  private handling = 0;
  /** Whether the end of the input has had its calls, with no record since. */
  private ended = false;
  /** The example of each is the latest error. */
  private readonly failures: Record<TimedFunction, Counter>;

  readonly state: OperatorState = {
    save: () => ({
      clock: timeOrNull(this.clock.clock),
      ended: this.ended,
      ...(this.time && { idles: true }),
    }),
    load: (saved) => {
      this.clock.streamClock.moveTo(savedTime(saved, "clock"));
      this.ended = savedFlag(saved, "ended");
    },
    metrics: () => ({ stateBytes: this.store.bytes, clock: timeOrNull(this.clock.clock) }),
  };

  readonly answers: Answers = {
    script: (query) => ({
      logs: this.logs.oldestFirst().reverse(),
      trimmed: this.logs.isTrimmed,
      clock: timeOrNull(this.clock.clock),
      ...this.store.browse(query),
    }),
  };

  constructor(
    node: ScriptPlan,
    private readonly context: OperatorContext,
    startQuickJS: StartQuickJS,
    private readonly takesShortCuts: boolean,
  ) {
    this.store = new ScriptStore(context, node.memoryLimitMb);
    this.clock = new ScriptClock(node, context.step, this.store, {
      punctuate: (time) => {
        context.witness?.called?.("punctuate");
        this.call("punctuate", new StreamRecord(null, time, null));
      },
      onTimer: (time, key) => this.call("onTimer", new StreamRecord(key, time, null)),
    });
    if (node.closeAfterIdleMs !== null) this.time = this.clock;
    const counterOf = (name: TimedFunction) => context.counter(failedCallCounter(name, node.code));
    this.failures = { punctuate: counterOf("punctuate"), onTimer: counterOf("onTimer") };
    this.outputs = new Map([defaultOutput, ...node.ports].map((port) => [port, context.output(port)]));
    this.sandbox = new Sandbox(startQuickJS, node, this.serve.bind(this));
  }

  input(): Receiver {
    const { step } = this.context;
    return (record) => {
      this.ended = false;
      this.clock.moveTo(this.context.clockTimeOf(record.timestamp));
      if (step.yielded) step.defer(this.process.bind(this, record));
      else this.process(record);
    };
  }

  finish(): void {
    if (this.ended || this.clock.clock === -Infinity) return;
    this.ended = true;
    this.clock.end();
  }

  private process(record: StreamRecord): void {
    this.context.witness?.called?.("process");
    this.call("process", record);
    this.clock.catchUp();
  }

  private call(name: "process" | TimedFunction, record: StreamRecord): void {
    this.handling = record.timestamp;
    this.context.step.tookLong();
    let forwards: Forward[];
    try {
      const quick = name === "process" && this.takesShortCuts ? quickCall(record) : null;
      const call = quick ?? plainCall(name, record, this.clock.isEnding);
      forwards = readForwards(this.sandbox.call(call), record, call);
    } catch (error) {
      // A RangeError is a value that is nested too deep to be written or read.
      if (!(error instanceof ScriptFailure || error instanceof RangeError)) throw error;
      const line = error instanceof ScriptFailure ? error.line : null;
      this.store.rollBack();
      this.log("error", error.message, line);
      if (name === "process") {
        this.context.drop(record, "failed", { message: error.message, call: name, scriptLine: line });
      } else {
        const cause = JSON.stringify(error.message.slice(0, 200));
        this.failures[name].count++;
        this.failures[name].example = `${line === null ? "" : `on line ${line} `}with ${cause}.`;
      }
      return;
    }
    this.store.commit();
    for (const forward of forwards) this.outputs.get(forward.port)?.send(forward.record);
  }

  private serve(request: string, argument: string, rest: string, lifeMs: string): ReturnType<Serve> {
    const { store } = this;
    if (request === "get") {
      const value = store.get(argument);
      return value === undefined || (typeof value === "number" && this.takesShortCuts)
        ? value
        : toWire(value);
    }
    if (request === "entries") return store.entries(argument);
    if (request === "getTimer") return store.getTimer(argument)?.toString();
    if (request === "put") store.write(argument, rest, lifeMs ? this.now + Number(lifeMs) : undefined);
    else if (request === "delete") store.write(argument);
    else if (request === "setTimer") store.setTimer(argument, rest ? Number(rest) : undefined);
    else this.log(request === "warn" || request === "error" ? request : "log", argument, lineIn(rest));
    return undefined;
  }

  /** What an entry's life counts from. A late record's own time would have it expire at once. */
  private get now(): number {
    return Math.max(this.clock.passed, this.handling);
  }

  private log(level: ScriptLog["level"], message: string, line: number | null): void {
    this.logs.add({ level, message, timestamp: this.handling, line });
  }
}

import { defaultOutput, type ScriptSettings } from "@casement/topology";
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { Budget } from "./budget.ts";
import { prelude } from "./prelude.ts";
import type { StartQuickJS } from "./quickjs.ts";
import { bigMark } from "./wire.ts";

/** Serves what a script asks of the host. `argument` has been parsed, and `rest` is as it was sent. */
export type Serve = (request: string, argument: string, rest: string, lifeMs: string) => string | undefined;

export class ScriptFailure extends Error {
  constructor(
    message: string,
    readonly line: number | null = null,
  ) {
    super(message);
  }
}

const fileName = "script.js";
const stackBytes = 128 * 1024;

/** The innermost line of the user's code in a stack trace. */
export function lineIn(stack: string): number | null {
  const [, line] = /script\.js:(\d+)/.exec(stack) ?? [];
  return line === undefined ? null : Number(line);
}

interface Running {
  context: QuickJSContext;
  call: QuickJSHandle;
  describe: QuickJSHandle;
}

/**
 * One script in a QuickJS of its own. After a call has passed a limit, the interpreter may be in any state, so
 * it is thrown away whole, and the next call starts the script again in the wiped memory.
 */
export class Sandbox {
  private readonly budget: Budget;
  private running: Running | null = null;
  /** Code outside the functions that fails would fail again, so it is not tried for every record. */
  private startFailure: ScriptFailure | null = null;

  constructor(
    private readonly startQuickJS: StartQuickJS,
    private readonly settings: ScriptSettings,
    private readonly serve: Serve,
  ) {
    this.budget = new Budget(settings);
  }

  /** Gives the prelude's lines of forwards, or throws a `ScriptFailure`. */
  call(head: string, valueText: string): string {
    if (this.startFailure) throw this.startFailure;
    const running = this.running ?? this.start();
    const { context } = running;
    return this.guard(running, () => {
      const args = [context.newString(head), context.newString(valueText)];
      const result = this.budget.timed(() => context.callFunction(running.call, context.undefined, args));
      for (const arg of args) arg.dispose();
      return result.error ? result : { value: result.value.consume(context.getString.bind(context)) };
    });
  }

  private start(): Running {
    this.budget.reset();
    const runtime = this.startQuickJS(this.budget.memory, this.budget.tick).newRuntime();
    runtime.setMaxStackSize(stackBytes);
    runtime.setInterruptHandler(() => this.budget.exceeded !== null);
    const context = runtime.newContext();
    const ask = context.newFunction("ask", (...args) =>
      this.budget.serving(() => this.answer(context, args)),
    );
    const ports = JSON.stringify([defaultOutput, ...this.settings.ports]);
    const setUp = context.unwrapResult(context.evalCode(prelude, "prelude.js", { type: "global" }));
    const given = [ask, context.newString(bigMark), context.newString(ports)];
    const made = context.unwrapResult(context.callFunction(setUp, context.undefined, given));
    const running = {
      context,
      call: context.getProp(made, "call"),
      describe: context.getProp(made, "describe"),
    };
    this.running = running;
    try {
      this.guard(running, () =>
        this.budget.timed(() => context.evalCode(this.settings.code, fileName, { type: "global" })),
      );
    } catch (error) {
      if (!(error instanceof ScriptFailure)) throw error;
      this.startFailure = new ScriptFailure(`The script could not start. ${error.message}`, error.line);
      throw this.startFailure;
    }
    return running;
  }

  private answer(context: QuickJSContext, args: QuickJSHandle[]): QuickJSHandle {
    const [request = "", argument = '""', rest = "", lifeMs = ""] = args.map((arg) => context.getString(arg));
    const answer = this.serve(request, JSON.parse(argument), rest, lifeMs);
    return answer === undefined ? context.undefined : context.newString(answer);
  }

  private guard<Value>(
    running: Running,
    run: () => { value: Value; error?: undefined } | { error: QuickJSHandle },
  ): Value {
    this.budget.reset();
    let failure: ScriptFailure;
    try {
      const result = run();
      if (!result.error && this.budget.exceeded === null) return result.value;
      failure = result.error ? this.describe(running, result.error) : new ScriptFailure("");
      if (this.budget.exceeded === null && !failure.message.includes("out of memory")) throw failure;
    } catch (error) {
      if (error instanceof ScriptFailure) throw error;
      // The budget's own stop, the host's stack running out, or a trap in WebAssembly.
      failure = new ScriptFailure(
        `The script broke its sandbox: ${error instanceof Error ? error.message : error}.`,
      );
    }
    const ranOut = failure.message.includes("out of memory") ? this.budget.memoryMessage : null;
    this.running = null;
    new Uint8Array(this.budget.memory.buffer).fill(0);
    throw new ScriptFailure(this.budget.exceeded ?? ranOut ?? failure.message, failure.line);
  }

  /** In the sandbox and against the clock, since what was thrown may have getters of its own. */
  private describe({ context, describe }: Running, error: QuickJSHandle): ScriptFailure {
    const result = this.budget.timed(() => context.callFunction(describe, context.undefined, error));
    error.dispose();
    const text = result.error ? null : context.getString(result.value);
    result.dispose();
    const [message, stack] = text
      ? JSON.parse(text)
      : ["The script threw something that can't be shown.", ""];
    return new ScriptFailure(message, lineIn(stack));
  }
}

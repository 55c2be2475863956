import { defaultOutput, processIgnoringValue, type ScriptSettings } from "@casement/topology";
import { Budget } from "./budget.ts";
import { type Handle, Interpreter, type Outcome } from "./interpreter.ts";
import { prelude } from "./prelude.ts";
import type { StartQuickJS } from "./quickjs.ts";
import { bigMark } from "./wire.ts";

/** Serves what a script asks of the host. `argument` has been parsed, and the others are as they were sent. */
export type Serve = (
  request: string,
  argument: string,
  rest: string,
  lifeMs: string,
) => string | number | undefined;

/** The arguments of the prelude's `call`. */
export interface Call {
  head: string;
  value: string | Uint8Array;
  key: string | null;
  timestamp: number;
}

export class ScriptFailure extends Error {
  constructor(
    message: string,
    readonly line: number | null = null,
  ) {
    super(message);
  }
}

/** Carries what is not the script's fault, such as a failure of the disk, out through C. */
class HostFailure extends Error {}

/** The innermost line of the user's code in a stack trace. */
export function lineIn(stack: string): number | null {
  const [, line] = /script\.js:(\d+)/.exec(stack) ?? [];
  return line === undefined ? null : Number(line);
}

interface Running {
  js: Interpreter;
  call: Handle;
  describe: Handle;
}

/**
 * One script in a QuickJS of its own. After a call has passed a limit, the interpreter may be in any state, so
 * it is thrown away whole, and the next call starts the script again in the wiped memory.
 */
export class Sandbox {
  private readonly budget: Budget;
  private readonly ignoringValue: string;
  private running: Running | null = null;
  /** Code outside the functions that fails would fail again, so it is not tried for every record. */
  private startFailure: ScriptFailure | null = null;
  /** Of the call in hand. */
  private key = "";

  constructor(
    private readonly startQuickJS: StartQuickJS,
    private readonly settings: ScriptSettings,
    private readonly serve: Serve,
  ) {
    this.budget = new Budget(settings);
    this.ignoringValue = processIgnoringValue(settings.code) ?? "";
  }

  /** Gives the prelude's lines of forwards, or throws a `ScriptFailure`. */
  call({ head, value, key, timestamp }: Call): string {
    if (this.startFailure) throw this.startFailure;
    const running = this.running ?? this.start();
    const { js } = running;
    this.key = key ?? "";
    return this.guard(running, true, () => {
      const args = [js.newString(head), js.newString(value)];
      if (head === "") args.push(js.newString(this.key), js.newNumber(timestamp));
      return this.budget.timed(() => js.call(running.call, args));
    });
  }

  private start(): Running {
    const { budget } = this;
    budget.reset();
    const js = new Interpreter(this.startQuickJS(budget.memory, budget.tick), budget.memory, {
      shouldStop: () => budget.exceeded !== null,
      serve: (args) => budget.serving(() => this.answer(args)),
    });
    const ports = JSON.stringify([defaultOutput, ...this.settings.ports]);
    const setUp = js.evaluate(prelude, "prelude.js").handle;
    const texts = [bigMark, ports, this.ignoringValue].map((text) => js.newString(text));
    const made = js.call(setUp, [js.hostFunction("ask"), ...texts]).handle;
    const running = { js, call: js.property(made, "call"), describe: js.property(made, "describe") };
    this.running = running;
    try {
      this.guard(running, false, () => budget.timed(() => js.evaluate(this.settings.code, "script.js")));
    } catch (error) {
      if (!(error instanceof ScriptFailure)) throw error;
      this.startFailure = new ScriptFailure(`The script could not start. ${error.message}`, error.line);
      throw this.startFailure;
    }
    return running;
  }

  private answer(args: string[]): ReturnType<Serve> {
    const argument = args[1] ? String(JSON.parse(args[1])) : this.key;
    try {
      return this.serve(args[0] ?? "", argument, args[2] ?? "", args[3] ?? "");
    } catch (cause) {
      throw cause instanceof RangeError ? cause : new HostFailure("", { cause });
    }
  }

  private guard(running: Running, givesText: boolean, run: () => Outcome): string {
    this.budget.reset();
    let failure: ScriptFailure;
    try {
      const { handle, threw } = run();
      if (!threw && this.budget.exceeded === null) return givesText ? running.js.takeText(handle) : "";
      failure = threw ? this.describe(running, handle) : new ScriptFailure("");
      if (this.budget.exceeded === null && !failure.message.includes("out of memory")) throw failure;
    } catch (error) {
      if (error instanceof ScriptFailure) throw error;
      if (error instanceof HostFailure) {
        this.discard();
        throw error.cause;
      }
      // The budget's own stop, the host's stack running out, or a trap in WebAssembly.
      failure = new ScriptFailure(
        `The script broke its sandbox: ${error instanceof Error ? error.message : error}.`,
      );
    }
    const ranOut = failure.message.includes("out of memory") ? this.budget.memoryMessage : null;
    this.discard();
    throw new ScriptFailure(this.budget.exceeded ?? ranOut ?? failure.message, failure.line);
  }

  private discard(): void {
    this.running = null;
    new Uint8Array(this.budget.memory.buffer).fill(0);
  }

  /** In the sandbox and against the clock, since what was thrown may have getters of its own. */
  private describe({ js, describe }: Running, error: Handle): ScriptFailure {
    const { handle, threw } = this.budget.timed(() => js.call(describe, [error]));
    if (threw) {
      js.free(handle);
      return new ScriptFailure("The script threw something that can't be shown.");
    }
    const [message, stack] = JSON.parse(js.takeText(handle));
    return new ScriptFailure(message, lineIn(stack));
  }
}

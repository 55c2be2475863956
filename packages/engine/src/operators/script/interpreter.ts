/** The address of a JavaScript value in the interpreter's memory. */
export type Handle = number;

/** The C functions of quickjs-emscripten that are used here. */
type CFunction =
  | "malloc"
  | "free"
  | `QTS_${"NewRuntime" | "RuntimeSetMaxStackSize" | "RuntimeEnableInterruptHandler" | "NewContext"}`
  | `QTS_${"GetUndefined" | "NewString" | "NewFloat64" | "NewError" | "NewFunction" | "GetProp" | "SetProp"}`
  | `QTS_${"GetString" | "FreeCString" | "FreeValuePointer" | "ArgvGetJSValueConstPointer"}`
  | `QTS_${"Call" | "Eval" | "Throw" | "ResolveException"}`;

/** What Emscripten's loader makes of the build. C calls the `callbacks`. */
export type QuickJSModule = Record<`_${CFunction}`, (...args: number[]) => number> & { callbacks?: object };

export interface InterpreterHost {
  shouldStop(): boolean;
  /** What `hostFunction` calls. A RangeError becomes one that the script can catch, and any other passes through C. */
  serve(args: string[]): string | number | undefined;
}

/** What was returned, or what was thrown. */
export type Outcome = { handle: Handle; threw: boolean };

const stackBytes = 128 * 1024;
/** Text up to this size needs no allocation on its way in. */
const scratchBytes = 4096;
const mostArguments = 4;
/** Below this, a loop is quicker than a call of the encoder or the decoder. */
const shortText = 12;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * One QuickJS, driven through its C functions. The library's own wrapper makes several objects and a generator for each
 * value that crosses, which cost more than all that a short script does.
 */
export class Interpreter {
  private bytes = new Uint8Array(0);
  private words = new Int32Array(0);
  private readonly context: number;
  private readonly undefined: Handle;
  private readonly scratch: number;
  private readonly argumentList: number;

  constructor(
    private readonly c: QuickJSModule,
    private readonly memory: WebAssembly.Memory,
    private readonly host: InterpreterHost,
  ) {
    c.callbacks = {
      shouldInterrupt: () => Number(host.shouldStop()),
      callFunction: (_: undefined, _context: number, _this: Handle, count: number, list: number) =>
        this.callHost(count, list),
      freeHostRef() {},
      // No module loader is set, so C never asks for one.
    };
    const runtime = c._QTS_NewRuntime();
    c._QTS_RuntimeSetMaxStackSize(runtime, stackBytes);
    c._QTS_RuntimeEnableInterruptHandler(runtime);
    this.context = c._QTS_NewContext(runtime, 0);
    this.undefined = c._QTS_GetUndefined();
    this.scratch = this.allocate(scratchBytes + 1);
    this.argumentList = this.allocate(4 * mostArguments);
  }

  hostFunction(name: string): Handle {
    return this.c._QTS_NewFunction(this.context, this.place(encoder.encode(name)), 0, 0, 1);
  }

  evaluate(code: string, fileName: string): Outcome {
    const bytes = encoder.encode(code);
    const name = this.place(encoder.encode(fileName));
    const address = this.place(bytes);
    const result = this.c._QTS_Eval(this.context, address, bytes.length, name, 0, 0);
    this.c._free(address);
    return this.outcomeOf(result);
  }

  /** Frees the arguments. */
  call(fn: Handle, args: Handle[]): Outcome {
    const { c, context, argumentList } = this;
    this.view();
    for (let at = 0; at < args.length; at++) this.words[argumentList / 4 + at] = args[at] as Handle;
    const result = c._QTS_Call(context, fn, this.undefined, args.length, argumentList);
    for (const arg of args) this.free(arg);
    return this.outcomeOf(result);
  }

  property(object: Handle, name: string): Handle {
    return this.c._QTS_GetProp(this.context, object, this.newString(name));
  }

  newNumber(value: number): Handle {
    return this.c._QTS_NewFloat64(this.context, value);
  }

  /** From text or its UTF-8, which must have no zero in it. */
  newString(text: string | Uint8Array): Handle {
    if (this.fillScratch(text)) return this.c._QTS_NewString(this.context, this.scratch);
    const address = this.place(typeof text === "string" ? encoder.encode(text) : text);
    const handle = this.c._QTS_NewString(this.context, address);
    this.c._free(address);
    return handle;
  }

  /** Frees the handle. */
  takeText(handle: Handle): string {
    const text = this.textOf(handle);
    this.free(handle);
    return text;
  }

  free(handle: Handle): void {
    this.c._QTS_FreeValuePointer(this.context, handle);
  }

  private textOf(handle: Handle): string {
    const start = this.c._QTS_GetString(this.context, handle);
    if (start === 0) throw new Error("out of memory");
    const bytes = this.view();
    let text = "";
    let at = start;
    for (let byte = bytes[at] ?? 0; byte !== 0; byte = bytes[++at] ?? 0) {
      if (byte >= 0x80 || at - start === shortText) {
        text = decoder.decode(bytes.subarray(start, bytes.indexOf(0, at)));
        break;
      }
      text += String.fromCharCode(byte);
    }
    this.c._QTS_FreeCString(this.context, start);
    return text;
  }

  private outcomeOf(result: Handle): Outcome {
    const thrown = this.c._QTS_ResolveException(this.context, result);
    if (thrown === 0) return { handle: result, threw: false };
    this.free(result);
    return { handle: thrown, threw: true };
  }

  private callHost(count: number, list: number): Handle {
    const { c, context } = this;
    const args: string[] = [];
    for (let at = 0; at < count; at++) args.push(this.textOf(c._QTS_ArgvGetJSValueConstPointer(list, at)));
    let answer: string | number | undefined;
    try {
      answer = this.host.serve(args);
    } catch (refusal) {
      if (!(refusal instanceof RangeError)) throw refusal;
      const error = c._QTS_NewError(context);
      this.setText(error, "name", refusal.name);
      this.setText(error, "message", refusal.message);
      const exception = c._QTS_Throw(context, error);
      this.free(error);
      return exception;
    }
    if (answer === undefined) return 0;
    return typeof answer === "number" ? this.newNumber(answer) : this.newString(answer);
  }

  private setText(object: Handle, name: string, text: string): void {
    const [key, value] = [this.newString(name), this.newString(text)];
    this.c._QTS_SetProp(this.context, object, key, value);
    this.free(key);
    this.free(value);
  }

  /** False if it doesn't fit. */
  private fillScratch(text: string | Uint8Array): boolean {
    if (text.length > scratchBytes) return false;
    const { scratch } = this;
    const bytes = this.view();
    let { length } = text;
    if (typeof text !== "string") bytes.set(text, scratch);
    else if (!copyAscii(text, bytes, scratch)) {
      const { read, written } = encoder.encodeInto(text, bytes.subarray(scratch, scratch + scratchBytes));
      if (read < length) return false;
      length = written;
    }
    bytes[scratch + length] = 0;
    return true;
  }

  /** With the zero byte that ends a C string. */
  private place(text: Uint8Array): number {
    const address = this.allocate(text.length + 1);
    const bytes = this.view();
    bytes.set(text, address);
    bytes[address + text.length] = 0;
    return address;
  }

  private allocate(size: number): number {
    const address = this.c._malloc(size);
    if (address === 0) throw new Error("out of memory");
    return address;
  }

  /** A memory that grows leaves its earlier views empty. */
  private view(): Uint8Array {
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
    }
    return this.bytes;
  }
}

/** False for text that is long or not ASCII. */
function copyAscii(text: string, bytes: Uint8Array, to: number): boolean {
  if (text.length > 4 * shortText) return false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80) return false;
    bytes[to + at] = code;
  }
  return true;
}

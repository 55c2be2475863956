import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import type { QuickJSModule } from "./interpreter.ts";
import { addMetering, type MeteredBinary } from "./metering.ts";

/** Starts a fresh QuickJS in a zeroed memory. While it runs it calls `tick`, which stops it by throwing. */
export type StartQuickJS = (memory: WebAssembly.Memory, tick: () => void) => QuickJSModule;

export const pageBytes = 65_536;
/** The least memory that the build takes. */
export const initialPages = 256;

/** Emscripten's loader, which fills in the object that it is given. */
type Loader = (module: object) => Promise<unknown>;

/**
 * Compiles QuickJS once. The library's own way to start it is asynchronous, but the engine must make a new
 * sandbox between two records, so this drives the loader by hand. Its version is pinned for that reason.
 */
export async function loadQuickJS(): Promise<StartQuickJS> {
  const load = (await variant.importModuleLoader()) as Loader;
  const { bytes, clock } = await meteredQuickJS();
  const compiled = await WebAssembly.compile(bytes);
  const setUp = WebAssembly.Module.exports(compiled).find(({ kind }) => kind === "function")?.name ?? "";

  return (memory, tick) => {
    const now = () => {
      tick();
      return Date.now();
    };
    const module = {
      type: "sync",
      wasmMemory: memory,
      printErr: () => {},
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: { exports: object }) => void) {
        const withClock = { ...imports, [clock.module]: { ...imports[clock.module], [clock.name]: now } };
        const { exports } = new WebAssembly.Instance(compiled, withClock);
        // The first export runs C's constructors, which the loader would leave until after this turn.
        receive({ exports: { ...exports, [setUp]: () => {} } });
        (exports[setUp] as () => void)();
      },
    };
    void load(module);
    return module as unknown as QuickJSModule;
  };
}

let metered: Promise<MeteredBinary> | undefined;

/** Made once, also because two searches for the binary at a time would undo each other. */
export function meteredQuickJS(): Promise<MeteredBinary> {
  metered ??= (variant.importModuleLoader() as Promise<Loader>).then(embeddedBinary).then(addMetering);
  return metered;
}

/** The loader has the binary inside it, and shows it only to `WebAssembly.instantiate`. */
async function embeddedBinary(load: Loader): Promise<Uint8Array> {
  const wasmMemory = new WebAssembly.Memory({ initial: initialPages, maximum: initialPages });
  const { instantiate } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      const intercept = (binary: Uint8Array<ArrayBuffer>, imports: WebAssembly.Imports = {}) => {
        const isOurs = Object.values(imports).some((group) => Object.values(group).includes(wasmMemory));
        return isOurs ? new Promise(() => resolve(binary)) : instantiate(binary, imports);
      };
      Object.assign(WebAssembly, { instantiate: intercept });
      load({ wasmMemory }).then(() => reject(new Error("QuickJS was loaded in an unexpected way.")), reject);
    });
  } finally {
    Object.assign(WebAssembly, { instantiate });
  }
}

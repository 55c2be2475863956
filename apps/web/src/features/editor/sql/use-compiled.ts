import type { SqlFunction, SqlOptions } from "@casement/sql";
import { type Remote, wrap } from "comlink";
import { useEffect, useRef, useState } from "react";
import { errorMessage } from "../../../widgets/index.ts";
import type { Compiled, Compiler } from "./worker.ts";

/** A pause in typing, so that half a word isn't called a mistake. */
const pauseMs = 250;

interface Compilation {
  /** Of the text as it was a moment ago. */
  latest?: Compiled;
  /** The last one that gave a drawing. */
  drawn?: Compiled;
  /** `latest` is of this very text, with these options. */
  isCurrent: boolean;
  functions: readonly SqlFunction[];
  /** Why the compiler itself gave no answer. */
  failure?: string;
}

/** Compiles in a worker, so that no query can hold up typing. `options` must stay the same object until it changes. */
export function useCompiled(text: string, options: SqlOptions): Compilation {
  const compiler = useRef<Remote<Compiler>>(null);
  const [functions, setFunctions] = useState<readonly SqlFunction[]>([]);
  const [failure, setFailure] = useState<string>();
  const [result, setResult] = useState<{ latest?: Compiled; drawn?: Compiled; options?: SqlOptions }>({});

  useEffect(() => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () => setFailure("The SQL parser didn't load. Reload the page.");
    compiler.current = wrap<Compiler>(worker);
    void compiler.current.functions().then(setFunctions);
    return () => worker.terminate();
  }, []);

  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      try {
        const latest = await compiler.current?.compile(text, options);
        if (!isWanted) return;
        setFailure(undefined);
        const isBlank = text.trim() === "";
        setResult(({ drawn }) => ({ latest, options, drawn: latest?.outline || isBlank ? latest : drawn }));
      } catch (error) {
        if (isWanted) setFailure(errorMessage(error));
      }
    }, pauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text, options]);

  const { latest, drawn } = result;
  return {
    latest,
    drawn,
    functions,
    failure,
    isCurrent: latest?.text === text && result.options === options,
  };
}

import type { CounterLookup } from "../../problems/counters.ts";
import type { Finding } from "../../problems/surprise.ts";

const timedFunctions = ["punctuate", "onTimer"] as const;
/** A function of a script that the clock calls, and no record. */
export type TimedFunction = (typeof timedFunctions)[number];

/** Counts a function's failures, with the latest as its example. Other code starts with none counted. */
export function failedCallCounter(name: TimedFunction, code: string): string {
  // This is Java's String.hashCode.
  let hash = 0;
  for (let at = 0; at < code.length; at++) hash = (Math.imul(hash, 31) + code.charCodeAt(at)) | 0;
  return `${name} ${hash}`;
}

export function failedCallFindings(code: string, counters: CounterLookup): Finding[] {
  return timedFunctions.flatMap((name) => {
    const { count, example } = counters(failedCallCounter(name, code));
    if (count === 0) return [];
    const times = count === 1 ? "once" : `${count.toLocaleString("en-US")} times, last`;
    const message = `${name} failed ${times} ${example} What a failed call stored and forwarded is undone. Mend the code.`;
    return [{ kind: "script-error", level: "warning", field: "code", count, message }];
  });
}

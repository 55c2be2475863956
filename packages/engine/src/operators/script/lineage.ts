import type { TimedFunction } from "@casement/topology";
import type { KeptInput, Lineage, LineageContext, Makeup, Part } from "../../operator-interface/lineage.ts";
import { wholeGroup } from "../common/lineage/parts.ts";

interface Call {
  /** For a punctuation or a timer, the record that moved the clock. */
  input: KeptInput | null;
  name: "process" | TimedFunction;
  /** By the key of each entry that it found: the call that had stored it, if that was seen. */
  found: Map<string, Call | undefined> | null;
}

/** What a call forwards comes from its record, and from the calls that stored the entries it read, and so on back. */
export function scriptLineage(context: LineageContext): Lineage {
  const storedBy = context.memory<Call>("stored by");
  let call: Call = { input: null, name: "process", found: null };
  const withInput = () => {
    call.input ??= context.hasInput ? context.keep() : null;
    return call;
  };

  /** Going forward, only calls are kept that a followed record led to, and one stands for those that merely pass it on. */
  function carrier(): Call | undefined {
    if (withInput().input !== null && call.name === "process") return call;
    const earlier = new Set(call.found?.values());
    earlier.delete(undefined);
    return earlier.size > 1 ? call : [...earlier][0];
  }

  return {
    witness: {
      called(name) {
        call = { input: null, name, found: null };
      },
      found(key) {
        call.found ??= new Map();
        call.found.set(key, storedBy.get(key));
      },
      stored(key, isDeleted) {
        if (isDeleted) return void storedBy.delete(key);
        const kept = context.isForward ? carrier() : context.follows(key, 0) ? withInput() : undefined;
        // A call that read nothing frees the one before it.
        const fits = kept !== undefined && (kept !== call || call.found === null || context.room.take());
        if (fits) storedBy.set(key, kept);
        else storedBy.delete(key);
      },
    },
    makeupOf() {
      const last = withInput();
      return () => makeupOf(last);
    },
    whyNot: () => ({ reason: "no-output", message: "The script has forwarded nothing for it." }),
  };
}

function makeupOf(last: Call): Makeup {
  const calls = new Set([last]);
  const keys = new Set<string>();
  const parts = new Map<KeptInput, Part>();
  let isShort = false;
  for (const { input, name, found } of calls) {
    if (input !== null && name === "process") parts.set(input, { input });
    else if (input !== null && !parts.has(input))
      parts.set(input, { input, note: `It moved the clock, which called ${name}.` });
    for (const [key, earlier] of found ?? []) {
      keys.add(key);
      if (earlier === undefined) isShort = true;
      else calls.add(earlier);
    }
  }
  return { needs: Array.from(keys, wholeGroup), parts: [...parts.values()], isShort };
}

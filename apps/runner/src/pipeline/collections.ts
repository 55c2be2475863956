import { getHeapStatistics, setFlagsFromString } from "node:v8";

const SMALL_HEAP_BYTES = 64 * 2 ** 20;

let relaxed = false;

/**
 * V8 lets a small heap grow by only 8 MB between full collections, and counts every input buffer against
 * that, so a pipeline with little state would collect many times a second. A small heap may triple here.
 * A large one is left to V8's own rule, as tripling it would cost real memory.
 */
export function paceCollections(): void {
  const small = getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES;
  if (small === relaxed) return;
  relaxed = small;
  setFlagsFromString(`--heap-growing-percent=${small ? 200 : 0}`);
}

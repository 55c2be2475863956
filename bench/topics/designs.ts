// The ways of writing each job on Kafka Streams. The part `designs` tries them all, and the first is the peer.
//
//   suppress, close    the DSL, with final results by `suppress` or by `EmitStrategy.onWindowClose`
//   dsl                the DSL, for a job that has no such choice
//   processor          a processor written by hand
//   generated          what `casement export` writes
//   rocksdb, memory    the kind of store; `hash` is the in-memory store that has no order
//   cached             with the record cache, which also thins out the changelog
import type { JobName } from "./jobs.ts";

const windowed = [
  "processor-hash",
  "processor-hash-cached",
  "processor-memory",
  "generated-memory",
  "close-memory-cached",
  "close-memory",
  "suppress-memory-cached",
  "close-rocksdb-cached",
  "suppress-rocksdb-cached",
] as const;

const tabled = [
  "dsl-hash",
  "dsl-hash-cached",
  "dsl-memory-cached",
  "dsl-rocksdb-cached",
  "generated-memory",
] as const;

export const designs: Record<JobName, readonly [string, ...string[]]> = {
  tumbling: windowed,
  hopping: windowed,
  session: windowed,
  join: ["processor-hash", "generated-memory", "dsl-rocksdb", "dsl-memory"],
  route: ["dsl", "generated"],
  aggregate: tabled,
  tables: tabled,
};

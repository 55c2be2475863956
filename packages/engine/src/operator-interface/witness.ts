import type { Json, JsonObject, TimedFunction } from "@casement/topology";
import type { DropReason } from "../api/output.ts";
import type { Change } from "../records/change.ts";
import type { CompactKey } from "../records/keys.ts";
import type { StreamRecord } from "../records/record.ts";

export interface WindowFacts {
  key: CompactKey;
  start: number;
  end: number;
  count: number;
}

/** What only an operator knows, and tells as it works. Its context has a witness only while it is traced. */
export interface Witness {
  dropped?(record: StreamRecord, reason: DropReason, details: JsonObject): void;
  /** After an edit, the node gets a present row again. */
  rebuilds?(change: Change, port: string): void;
  /** Before a result is sent, and when a window closes. */
  window?(event: "given" | "retracted" | "closed", window: WindowFacts): void;
  bridged?(sessions: WindowFacts[]): void;
  /** A join is making a result of these. */
  paired?(key: CompactKey | null, left: StreamRecord | null, right: StreamRecord | null): void;
  /** The next result is made of these, which the node had held back. */
  took?(records: readonly { timestamp: number; value: Json }[]): void;
  /** A source stages an edit of its table. It concerns the rows under `keys`, or with null all. */
  staged?(record: StreamRecord, keys: (CompactKey | null)[] | null, keepsFields: boolean): void;
  /** A script's call begins, finds an entry of its store, and has set or deleted one. An alert holds or clears a key. */
  called?(name: "process" | TimedFunction): void;
  found?(key: string): void;
  stored?(key: string, isDeleted: boolean): void;
}

import type { Json } from "@casement/topology";
import type {
  AlertsAnswer,
  AlertsQuery,
  AttemptsAnswer,
  AttemptsQuery,
  WaitingAnswer,
} from "./event-inspection.ts";
import type { JoinAnswer, MissingFromJoinAnswer, MissingFromJoinQuery } from "./join-inspection.ts";
import type { DropCounts, DropReason, PlainRecord } from "./output.ts";
import type {
  MissingFromTopAnswer,
  MissingFromTopQuery,
  RankingAnswer,
  RankingQuery,
  RowHistoryAnswer,
  RowHistoryQuery,
  TableAnswer,
  TableQuery,
} from "./table-inspection.ts";
import type { TileAnswer, TileQuery } from "./tile.ts";
import type {
  SeriesAnswer,
  SeriesQuery,
  TimelineAnswer,
  TimelineQuery,
  WindowAnswer,
  WindowQuery,
} from "./window-inspection.ts";

/** Every question that the inspector can ask, with its answer. Both are plain data. */
export interface Inspections {
  timeline: { query: TimelineQuery; answer: TimelineAnswer };
  window: { query: WindowQuery; answer: WindowAnswer };
  series: { query: SeriesQuery; answer: SeriesAnswer };
  clock: { query: { type: "clock"; node: string }; answer: ClockAnswer };
  drops: { query: { type: "drops"; node: string }; answer: DropsAnswer };
  join: { query: { type: "join"; node: string; search?: string }; answer: JoinAnswer };
  missingFromJoin: { query: MissingFromJoinQuery; answer: MissingFromJoinAnswer };
  /** An edge's latest records are those of the port that it leaves. */
  records: { query: { type: "records"; node: string; port?: string }; answer: RecordsAnswer };
  rows: { query: RowsQuery; answer: RowsAnswer };
  tile: { query: TileQuery; answer: TileAnswer };
  table: { query: TableQuery; answer: TableAnswer };
  ranking: { query: RankingQuery; answer: RankingAnswer };
  missingFromTop: { query: MissingFromTopQuery; answer: MissingFromTopAnswer };
  rowHistory: { query: RowHistoryQuery; answer: RowHistoryAnswer };
  silence: { query: { type: "silence"; node: string }; answer: SilenceAnswer };
  script: { query: ScriptQuery; answer: ScriptAnswer };
  alerts: { query: AlertsQuery; answer: AlertsAnswer };
  attempts: { query: AttemptsQuery; answer: AttemptsAnswer };
  waiting: { query: { type: "waiting"; node: string }; answer: WaitingAnswer };
}

export type InspectionQuery = Inspections[keyof Inspections]["query"];
export type InspectionAnswer<Query extends InspectionQuery = InspectionQuery> =
  Inspections[Query["type"]]["answer"];

/** The query names a node that doesn't exist, or one of another type. */
export class InspectionError extends Error {
  override name = "InspectionError";
}

export interface LaneStatus {
  source: string;
  partition: number | null;
  /**
   * "reading": has records in hand. "unread": has more to fetch, or isn't known not to. "empty": is at its end,
   * and is waited for until `idleAtMs`. "idle": is at its end, and no longer waited for.
   */
  state: "reading" | "unread" | "empty" | "idle" | "ended";
  /** The highest timestamp taken from the lane. */
  lastTime: number | null;
  buffered: number;
  /** Wall-clock time. Null when no idle timer runs. */
  idleAtMs: number | null;
  /** Other lanes have records in hand, which wait for this one. */
  holdsBack: boolean;
}

export interface ClockAnswer {
  clock: number | null;
  /** The wall clock at the last `advance`. */
  nowMs: number;
  /** The clock value at which the next window closes or the next waiting record comes out. */
  nextCloseAt: number | null;
  /** Something does wait for the clock, but the engine can't tell until when. */
  isNextUnknown?: boolean;
  /** The engine can't tell which lane holds the clock back, only that it follows the slowest. */
  followsSlowest?: boolean;
  /** The lanes upstream of the node, and any other lane that holds the merge back. */
  lanes: LaneStatus[];
  /** Set on a node with `closeAfterIdle`. `startsAtMs` (wall clock) is null while input isn't caught up. */
  idleClose: { afterMs: number; startsAtMs: number | null } | null;
  /** The input has ended and everything was closed. */
  finished: boolean;
}

export interface DroppedRecord extends PlainRecord {
  reason: DropReason;
  /**
   * The details that the `dropped` port gives: `message`, `line`, or `partition` and `offset`; for a late
   * record `clock`, `windowStart`, `windowEnd`, `lateByMs` (since that window closed) and `graceNeededMs`.
   * `closedByEnd` is set if only the end of an earlier run's input had closed that window.
   */
  details: Record<string, Json>;
}

export interface Lateness {
  graceMs: number;
  /** Keyed records that the window has judged, and those of them that were late. */
  total: number;
  late: number;
  maxGraceNeededMs: number;
  /**
   * Ascending, at round durations from 0 to the first that keeps everything. `count` records needed a grace
   * above the previous bucket's and up to this one's; that grace would keep `keptShare` (0 to 1) of all.
   */
  buckets: { graceMs: number; count: number; keptShare: number }[];
  /** The smallest round grace above the present one that keeps 99% or more. Null when nothing was late. */
  suggestion: { graceMs: number; keptShare: number } | null;
}

export interface DropsAnswer {
  counts: DropCounts;
  /** Newest first; a few for each reason. */
  latest: DroppedRecord[];
  trimmed: boolean;
  /** Null unless the node is a window. */
  lateness: Lateness | null;
}

export interface RecordsAnswer {
  total: number;
  /** Newest first. For a sink, what it was given. */
  records: PlainRecord[];
}

export interface RowsQuery {
  type: "rows";
  node: string;
  offset?: number;
  limit?: number;
  /** For the rows of a table: only those after this key. */
  after?: string;
  /** For the rows of a table: the page ends once it has this much. */
  maxBytes?: number;
}

/** The recent rows of a `table` sink, oldest first. `offset` counts from the oldest that is kept. */
export interface RowsAnswer {
  /** The sink takes a table. These are its present rows, by key, and none is ever trimmed. */
  isTable?: true;
  total: number;
  kept: number;
  rows: PlainRecord[];
  trimmed: boolean;
}

export interface SilenceAnswer {
  /** Null when the node has given something out. */
  cause: {
    code:
      | "no-input"
      | "started-afresh"
      | "all-dropped"
      | "missing-field"
      | "never-true"
      | "still-open"
      | "no-match"
      | "no-output";
    /** A sentence for the user, with the real figures. */
    message: string;
    /** The node to look at: this one, or the one upstream where records stop. */
    node: string;
    field?: string;
  } | null;
}

export interface ScriptQuery {
  type: "script";
  node: string;
  search?: string;
  offset?: number;
  limit?: number;
}

export interface ScriptLog {
  level: "log" | "warn" | "error";
  message: string;
  /** Of the record, punctuation or timer being handled. */
  timestamp: number;
  line: number | null;
}

export interface ScriptAnswer {
  /** Newest first, errors included. */
  logs: ScriptLog[];
  trimmed: boolean;
  clock: number | null;
  /** By key. The query's search and page are for both lists. */
  store: { size: number; matched: number; entries: { key: string; value: Json; expiresAt?: number }[] };
  /** In the order in which they will fire. */
  timers: { size: number; matched: number; entries: { key: string; time: number }[] };
}

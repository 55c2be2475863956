export type { ClockFollowing, LiveClock } from "./api/backfill.ts";
export {
  type Checkpoint,
  CheckpointError,
  type Restore,
  type StateCarryOver,
  type StateEntry,
  type StoredState,
} from "./api/checkpoint.ts";
export type {
  ComparedNode,
  ComparisonSummary,
  Difference,
  DifferenceCounts,
  DifferenceKind,
  Side,
  SinkComparison,
} from "./api/comparison.ts";
export type { Action, Decision, LaneIntroduction, Turn } from "./api/decisions.ts";
export type { Engine } from "./api/engine.ts";
export type { AttemptsAnswer, FiringAlert, OpenAttempt, WaitingAnswer } from "./api/event-inspection.ts";
export type {
  AdvanceOptions,
  AdvanceResult,
  Batch,
  ByteBatch,
  Header,
  KeyRanges,
  Lane,
  LaneOptions,
  LanePosition,
  RowEdit,
  SampleRecord,
  TransactionMark,
  Unreadable,
  ValueBatch,
  YieldOptions,
} from "./api/input.ts";
export {
  type ClockAnswer,
  type DroppedRecord,
  type DropsAnswer,
  type InspectionAnswer,
  InspectionError,
  type InspectionQuery,
  type Inspections,
  type LaneStatus,
  type Lateness,
  type RecordsAnswer,
  type RowsAnswer,
  type ScriptAnswer,
  type ScriptLog,
  type ScriptQuery,
  type SilenceAnswer,
} from "./api/inspection.ts";
export type { JoinAnswer, JoinSide, MissingFromJoinAnswer, UnmatchedRecord } from "./api/join-inspection.ts";
export type { DeadLetter, LetterContent, LetterOrigin, ResentLetter } from "./api/letters.ts";
export type {
  DropCounts,
  DropReason,
  EdgeMetrics,
  Metrics,
  NodeMetrics,
  OutputRecord,
  PlainRecord,
  SinkChange,
  SinkWriter,
} from "./api/output.ts";
export { ScriptLogBuffer } from "./api/script-log.ts";
export type {
  MissingFromTopAnswer,
  MissingFromTopQuery,
  RankedRow,
  RankingAnswer,
  RankingQuery,
  RowChange,
  RowHistoryAnswer,
  RowHistoryQuery,
  TableAnswer,
  TableQuery,
  TableRow,
} from "./api/table-inspection.ts";
export type {
  TileAnswer,
  TileBasis,
  TileContent,
  TileEntry,
  TileLine,
  TilePoint,
  TileQuery,
} from "./api/tile.ts";
export type {
  EndReason,
  NearMiss,
  NearMisses,
  OutputTraceQuery,
  PagedRecord,
  RecordOrigin,
  RecordQuery,
  RecordSearch,
  RecordWay,
  ResultQuery,
  RowTraceQuery,
  SessionMerge,
  SinkRowTraceQuery,
  Trace,
  TraceAnswer,
  TracedChange,
  TracedEdge,
  TracedInput,
  TracedRecord,
  TracePage,
  TraceQuery,
  WayEnd,
  WayResult,
  WayStep,
  WindowTraceQuery,
} from "./api/trace.ts";
export type {
  LateMark,
  SeriesAnswer,
  SeriesQuery,
  TimelineAnswer,
  TimelineQuery,
  TimelineRow,
  WindowAnswer,
  WindowDetail,
  WindowQuery,
  WindowState,
  WindowSummary,
} from "./api/window-inspection.ts";
export { Comparison } from "./compare/comparison.ts";
export { type PlainColumn, PlainRows, type PlainTable } from "./decoding/plain-rows.ts";
export { MAX_DEPTH } from "./decoding/scanner.ts";
export type { EngineOptions, InspectionOptions } from "./operator-interface/engine-options.ts";
export { DEFAULT_INSPECTION_BYTES } from "./operator-interface/engine-options.ts";
export {
  type History,
  type NodeCounts,
  RerunError,
  type RerunRequest,
  type Segment,
} from "./operator-interface/history.ts";
export { Lateness as LatenessHistogram, roundGrace } from "./operators/common/lateness.ts";
export { JsonBytes, type Literal, literal } from "./records/json-bytes.ts";
export { linesBatch } from "./records/lines.ts";
export { compareValues } from "./records/order.ts";
export { unreadableBytes } from "./records/read.ts";
export { type Graft, graftState, withoutGraft } from "./runtime/backfill/graft.ts";
export { LiveEdit } from "./runtime/backfill/live-edit.ts";
export { type ReadBack, whyTooShort } from "./runtime/backfill/reach.ts";
export { storedState } from "./runtime/checkpoints/stored-state.ts";
export { createEngine } from "./runtime/engine.ts";
export { firstKeepingLast, letterObstacle } from "./runtime/graph/dead-letter.ts";
export {
  feedSample,
  formatSavedTest,
  runSample,
  type SampleInputs,
  SampleTooLargeError,
  type SavedTest,
  type SinkRecord,
} from "./runtime/sample.ts";
export { DiskBackend } from "./state/disk/disk-backend.ts";
export type { RunFile, RunFiles } from "./state/disk/files.ts";
export { noTrace } from "./trace/no-trace.ts";
export { type SampleHistoryOptions, sampleHistory } from "./trace/sample-history.ts";
export { type TraceOptions, trace } from "./trace/trace.ts";
export { pageOfTrace, savedTestOfTrace, shortenTrace } from "./trace/views.ts";

export type { CanvasRelation, KnownRelation, SqlDrawing, SqlOptions, SqlProblem } from "./drawing/api.ts";
export { drawSql, loadSqlParser } from "./drawing/draw.ts";
export { sqlFunctions } from "./drawing/functions.ts";
export { formatSqlProblem } from "./drawing/problems.ts";
export { sqlLimits } from "./model/limits.ts";
export type { TextRange } from "./model/range.ts";
export type { SqlFunction } from "./scalars/index.ts";

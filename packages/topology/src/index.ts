export { type AggregateFunction, aggregateFunctions } from "./aggregates/functions.ts";
export { type Grouping, groupKeyValue, groupNames, isKeyedAsList } from "./aggregates/grouping.ts";
export { type Aggregate, isAmongNumbers, plainAggregate } from "./aggregates/option.ts";
export { checkFields } from "./analysis/fields/check.ts";
export { proposeKeyAndTime } from "./analysis/fields/propose.ts";
export { type FieldsAt, traceFields } from "./analysis/fields/trace.ts";
export { canConnect } from "./analysis/graph/edges.ts";
export { readsKey } from "./analysis/graph/field-use.ts";
export { type DraftKinds, traceKinds } from "./analysis/graph/kinds.ts";
export { traceLineage } from "./analysis/graph/lineage.ts";
export { loadStages } from "./analysis/graph/load-stages.ts";
export { isLookupSource } from "./analysis/graph/lookup-sources.ts";
export { type Repartition, repartitionsOf } from "./analysis/graph/repartitions.ts";
export { type ClockBehind, clocksBehind } from "./analysis/graph/source-clocks.ts";
export { fieldsInUse } from "./analysis/graph/source-fields.ts";
export { editsTombstones, passesDeletes, tablePortsOf } from "./analysis/graph/table-edges.ts";
export { boardOf, hasTiles, isOnBoard, type Tile, type TileSpec, type TileWindows } from "./board/board.ts";
export { isQuantity } from "./board/quantities.ts";
export { ColumnConverter, Misfit } from "./columns/converter.ts";
export { type DeclaredColumns, writtenColumns } from "./columns/options.ts";
export { componentNameRule, isComponentName } from "./compile/document/component-shape.ts";
export { withInputs } from "./compile/document/inputs.ts";
export { serializeComponent, serializeTopology } from "./compile/document/serialize.ts";
export {
  type CheckResult,
  checkTopology,
  loadComponent,
  loadDraft,
  loadTopology,
  readDraft,
} from "./compile/load.ts";
export type { AggregateChange } from "./compile/versions/carry-aggregates.ts";
export {
  type CarryOver,
  carryState,
  compareState,
  type StateChange,
} from "./compile/versions/compare-state.ts";
export { compareTopologies, type TopologyChange } from "./compile/versions/compare-topologies.ts";
export { digest } from "./compile/versions/digest.ts";
export { fingerprintsAs, partsIn } from "./compile/versions/fingerprint.ts";
export { aggregateId, identityOf, optionsDigest, type StateIdentity } from "./compile/versions/identity.ts";
export {
  contentOf,
  editsOf,
  freeUseId,
  innerPorts,
  withMembers,
  withParametersBound,
} from "./components/capture.ts";
export { asTopology, checkComponent } from "./components/check.ts";
export { compareComponents, isNewer, planUpdate, type Update } from "./components/compare.ts";
export {
  ownParameterName,
  withComponentAdded,
  withParameterLinked,
  withUseUpdated,
} from "./components/place.ts";
export { type OfferedPort, offeredPorts, portsOfUse, type Side, sides } from "./components/ports.ts";
export { type Literal, literalsOf, withLiteralsPromoted } from "./components/promote.ts";
export {
  componentOf,
  isSameComponent,
  membersOf,
  ownerOf,
  withUse,
  withUses,
  withUsesPruned,
} from "./components/uses.ts";
export type { FileSourcePlan } from "./connectors/file/layout.ts";
export { isParquet } from "./connectors/file/layout.ts";
export { compileLinePattern } from "./connectors/file/line-pattern.ts";
export { hasWildcards, nameMatches, pathMatches, patternParts, rolledPath } from "./connectors/file/paths.ts";
export type { FileSinkPlan } from "./connectors/file/sink.ts";
export type { GeneratorSourcePlan } from "./connectors/generator/source.ts";
export { Dice } from "./connectors/generator/streams/dice.ts";
export { generateRecord, generatorStreams } from "./connectors/generator/streams/index.ts";
export { buildsBody, compileBody } from "./connectors/http/body.ts";
export {
  describeEndpoint,
  endpointOf,
  HIDDEN_PATH,
  originOnly,
  parseHttpUrl,
} from "./connectors/http/endpoint.ts";
export type { HttpSinkPlan } from "./connectors/http/sink.ts";
export type { HttpSourcePlan } from "./connectors/http/source.ts";
export {
  type ConnectorSinkPlan,
  type ConnectorSourcePlan,
  sinkConnectorOf,
  sourceConnectorOf,
} from "./connectors/index.ts";
export type { KafkaKeyFormat } from "./connectors/kafka/options.ts";
export type { KafkaSinkPlan } from "./connectors/kafka/sink.ts";
export type { KafkaSourcePlan } from "./connectors/kafka/source.ts";
export type { PostgresSinkPlan } from "./connectors/postgres/sink.ts";
export type { PostgresSourcePlan } from "./connectors/postgres/source.ts";
export {
  type Combination,
  combinations,
  type TileKind,
  tileKinds,
  tileLimits,
} from "./connectors/table/tiles.ts";
export {
  type ChangeEvent,
  looksLikeDebezium,
  readChangeEvent,
  readChangeKey,
} from "./debezium/change-event.ts";
export { BadChangeEvent } from "./debezium/columns.ts";
export { debeziumCounters } from "./debezium/findings.ts";
export { type Envelope, hasEnvelope, rowsOfSample, takesEnvelope } from "./debezium/options.ts";
export { proposeRowKey } from "./debezium/propose-key.ts";
export { forgottenCounter } from "./definitions/forgetting.ts";
export type { StreamKind } from "./definitions/kinds.ts";
export { type LateRule, lateFrom } from "./definitions/late-rule.ts";
export { inputKind, type PlanEdge, takesTable } from "./definitions/placement.ts";
export { defaultInput, defaultOutput, droppedPort, otherwisePort } from "./definitions/ports.ts";
export { cellsAskedForText, type Spelling } from "./expressions/evaluation/cells.ts";
export { compileCondition, compileExpression, type RecordAccess } from "./expressions/evaluation/compile.ts";
export { plainAccess } from "./expressions/evaluation/evaluate.ts";
export { weighedParts, workPerItem } from "./expressions/evaluation/work.ts";
export { typeOf } from "./expressions/functions/function.ts";
export { expressionFunctions, functionSignature } from "./expressions/functions/index.ts";
export { regexFault, textReplacer } from "./expressions/functions/regex.ts";
export { boundedValue, toKey } from "./expressions/operators.ts";
export { parseExpression } from "./expressions/parser/parse.ts";
export { parser as expressionParser } from "./expressions/parser/parser.generated.ts";
export { type Demand, sharedType } from "./expressions/shapes/demands.ts";
export { shapeOfText } from "./expressions/shapes/expression-shape.ts";
export { type FieldInfo, inferFields, objectShape, type Shape } from "./expressions/shapes/shape.ts";
export {
  type Ast,
  type ComparisonOperator,
  childrenOf,
  type Expression,
  findPart,
  isMatchVariable,
  itemCallOf,
  type VariableName,
} from "./expressions/syntax/ast.ts";
export { fieldExpression, unquote } from "./expressions/syntax/names.ts";
export { standaloneText } from "./expressions/syntax/parameters.ts";
export { applyFix } from "./model/apply-fix.ts";
export { deployOptions } from "./model/deploy-options.ts";
export { downloadStem, fileStem } from "./model/file-names.ts";
export { claimId, freeId, reservedIds, withValuesRenamed } from "./model/names.ts";
export {
  describeOwnershipChange,
  hasOwnership,
  type Ownership,
  ownershipOf,
  tagPattern,
  tagsRule,
  withOwnership,
} from "./model/ownership.ts";
export {
  parametersUsedBy,
  readOverrides,
  resolveTopology,
  withOverrides,
  withParameterRenamed,
  withPlaceholdersOn,
  withReferences,
} from "./model/parameters.ts";
export {
  type FilterPlan,
  type JoinPlan,
  type MapPlan,
  nodesOfType,
  type Plan,
  type PlanNode,
  type PlanNodeOf,
  type RoutePlan,
  type ScriptPlan,
  type SinkPlan,
  type SourcePlan,
  type WindowPlan,
} from "./model/plan.ts";
export {
  type Annotation,
  type Component,
  type ComponentPort,
  type ComponentUse,
  type DeploySettings,
  defaultDeploySettings,
  dropReasons,
  type EngineName,
  edgeId,
  emptyTopology,
  type Point,
  plainEdge,
  type Size,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
  withRange,
} from "./model/topology.ts";
export { explainQuietAlert, staleCounter, summaryAfterKey } from "./nodes/alert.ts";
export { repeatsPort, tooOldCounter } from "./nodes/dedup.ts";
export { flowOfDraft, type Meeting, meetingAt } from "./nodes/draft-flow.ts";
export { flattenCounters } from "./nodes/flatten.ts";
export {
  expressionsOf,
  flowOf,
  forgetsAt,
  isStateful,
  type NodeType,
  nodeDefinitions,
  nodeTypes,
  type Preset,
  portsOf,
  presets,
  summarizeNode,
} from "./nodes/index.ts";
export { fatesOfRow, findRowsLeftOut, foldKey, joinCounters } from "./nodes/join/findings.ts";
export { filtersLeft, rowKeyOfJoin } from "./nodes/join/settings.ts";
export { outdatedCounter } from "./nodes/latest.ts";
export { dropCounter } from "./nodes/map/findings.ts";
export { timedOutPort } from "./nodes/pattern/pattern.ts";
export { failedCallCounter, type TimedFunction } from "./nodes/script/findings.ts";
export type { ScriptSettings } from "./nodes/script/script.ts";
export { mayKeepState } from "./nodes/script/state.ts";
export { processIgnoringValue } from "./nodes/script/value-use.ts";
export { hasOutbox } from "./nodes/sink.ts";
export { isUntimed, recordOptionNames } from "./nodes/source.ts";
export type { WindowShape } from "./nodes/window/shape.ts";
export { type NoticeFormat, noticeBody, noticeFormats } from "./notices/formats.ts";
export { type Notice, type Severity, severities } from "./notices/notice.ts";
export { isTopicName } from "./options/check-value.ts";
export { activeOptions, withOption } from "./options/config.ts";
export { isUsableId } from "./options/names.ts";
export type { MatchShape, Option } from "./options/option.ts";
export { escapePlaceholders, placeholderFor, takesPlaceholders } from "./options/parameters.ts";
export { parseInstant } from "./options/values.ts";
export { type Counter, type CounterLookup, shortened } from "./problems/counters.ts";
export type { Fix } from "./problems/fix.ts";
export { formatProblem, isError, type Problem } from "./problems/problem.ts";
export {
  countOfRecords,
  type Finding,
  formatSurprise,
  type Surprise,
  surpriseAt,
  surpriseOfNote,
} from "./problems/surprise.ts";
export { countedFindings } from "./surprises/counted.ts";
export { type DeadEnd, fieldCounter, followPath, isWorthLookingInto } from "./surprises/missing-field.ts";
export { OUTLIER_RUN, outlierCounter } from "./surprises/outliers.ts";
export { outsideRangeCounter } from "./surprises/outside-range.ts";
export { settingsDigest } from "./surprises/settings-digest.ts";
export { describeTimeGuesses, timeGuessFindings } from "./surprises/time-guesses.ts";
export { tooMuchWorkCounter } from "./surprises/too-much-work.ts";
export { type FieldRead, type Guard, inputOf, type Operand, watchlistOf } from "./surprises/watchlist.ts";
export { type OperandCount, operandCounter, operandCounts } from "./surprises/wrong-type.ts";
export { templateGroups, templates } from "./templates/index.ts";
export { add, divide, toResult } from "./values/json/arithmetic.ts";
export { isDecimal, isNumeric, type Numeric, numberText, toDouble } from "./values/json/decimal.ts";
export {
  getField,
  getFieldIgnoringCase,
  isJsonObject,
  type Json,
  type JsonObject,
  jsonEqual,
  matchField,
  setField,
} from "./values/json/json.ts";
export {
  compareNumbers,
  DOUBLE_DIGITS,
  type Exact,
  fromBigInt,
  isDecimalText,
  parseAnyNumber,
  parseNumber,
  toExact,
} from "./values/json/numbers.ts";
export { shortProduct, shortSum } from "./values/json/short-decimals.ts";
export { canonicalJson, nestingOf, parseJson, requireNumber, stringifyJson } from "./values/json/text.ts";
export { limits } from "./values/limits.ts";
export {
  asParameterType,
  isParameterName,
  type ParameterType,
  type ParameterValue,
  type ParameterValues,
  parameterNamed,
  parameterNameRule,
  parameterText,
  parameterType,
  showParameter,
} from "./values/parameters.ts";
export { closest, didYouMean, quote } from "./values/suggest.ts";
export {
  describeDuration,
  durationPattern,
  formatDuration,
  parseDuration,
  roundDurationUp,
} from "./values/time/duration.ts";
export type { FixedShape } from "./values/time/fixed-shape.ts";
export { followsLocalClock, LocalWindows } from "./values/time/local-windows.ts";
export { type TimeGuesses, timeUnits } from "./values/time/options.ts";
export { compilePattern } from "./values/time/pattern.ts";
export { periods } from "./values/time/periods.ts";
export { describeRange, readBound, type TimeRange, type WrittenRange } from "./values/time/range.ts";
export { createTimeReader, TimeReader } from "./values/time/reader.ts";
export { isTimeZone, zoneNamed } from "./values/time/zone.ts";

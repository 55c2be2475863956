import type { NodeType, PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../operator-interface/definition.ts";
import { aggregateOperator } from "./aggregate/definition.ts";
import { alertOperator } from "./alert/definition.ts";
import { changesOperator } from "./changes/definition.ts";
import { dedupOperator } from "./dedup/definition.ts";
import { filterOperator } from "./filter/definition.ts";
import { flattenOperator } from "./flatten/definition.ts";
import { joinOperator } from "./join/definition.ts";
import { latestOperator } from "./latest/definition.ts";
import { mapOperator } from "./map/definition.ts";
import { patternOperator } from "./pattern/definition.ts";
import { routeOperator } from "./route/definition.ts";
import { runningOperator } from "./running/definition.ts";
import { scriptOperator } from "./script/definition.ts";
import { sinkOperator } from "./sink/definition.ts";
import { sourceOperator } from "./source/definition.ts";
import { topOperator } from "./top/definition.ts";
import { unionOperator } from "./union/definition.ts";
import { windowOperator } from "./window/definition.ts";

const definitions: { [Type in NodeType]: OperatorDefinition<PlanNodeOf<Type>> } = {
  source: sourceOperator,
  filter: filterOperator,
  map: mapOperator,
  route: routeOperator,
  flatten: flattenOperator,
  dedup: dedupOperator,
  window: windowOperator,
  latest: latestOperator,
  aggregate: aggregateOperator,
  top: topOperator,
  union: unionOperator,
  changes: changesOperator,
  join: joinOperator,
  running: runningOperator,
  pattern: patternOperator,
  alert: alertOperator,
  script: scriptOperator,
  sink: sinkOperator,
};

export function isKnownType(type: string): type is NodeType {
  return Object.hasOwn(definitions, type);
}

export function definitionOf({ type }: { type: NodeType }): OperatorDefinition {
  return definitions[type] as OperatorDefinition;
}

import type { NodeType } from "@casement/topology";
import type { NodeView } from "../shared/nodes/node-view.ts";
import { aggregateView } from "./aggregate.ts";
import { alertView } from "./alert.ts";
import { changesView } from "./changes.ts";
import { dedupView } from "./dedup.ts";
import { filterView } from "./filter.ts";
import { flattenView } from "./flatten.ts";
import { joinView } from "./join.tsx";
import { latestView } from "./latest.ts";
import { mapView } from "./map.ts";
import { patternView } from "./pattern.tsx";
import { routeView } from "./route.ts";
import { runningView } from "./running.tsx";
import { scriptView } from "./script.tsx";
import { sinkView } from "./sink.tsx";
import { sourceView } from "./source.tsx";
import { topView } from "./top.tsx";
import { unionView } from "./union.ts";
import { windowView } from "./window.tsx";

export const nodeViews: { [Type in NodeType]: NodeView<Type> } = {
  source: sourceView,
  filter: filterView,
  map: mapView,
  route: routeView,
  flatten: flattenView,
  dedup: dedupView,
  window: windowView,
  latest: latestView,
  aggregate: aggregateView,
  top: topView,
  union: unionView,
  changes: changesView,
  join: joinView,
  running: runningView,
  pattern: patternView,
  alert: alertView,
  script: scriptView,
  sink: sinkView,
};

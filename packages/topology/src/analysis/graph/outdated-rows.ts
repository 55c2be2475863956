import { groupNames } from "../../aggregates/grouping.ts";
import type { Condition } from "../../definitions/flow.ts";
import { takesTable } from "../../definitions/placement.ts";
import { findPart } from "../../expressions/syntax/ast.ts";
import { nodesOfType, type Plan, type PlanNode, type WindowPlan } from "../../model/plan.ts";
import { flowOf } from "../../nodes/index.ts";
import { quote } from "../../values/suggest.ts";
import { traceLineage } from "./lineage.ts";
import { boundsOf, nameAfter, type Origin, originsIn, windowBounds } from "./origin.ts";

export interface OutdatedRows {
  message: string;
  remedy: string;
}

const emitsUpdates = (node: PlanNode) => flowOf(node).clock?.emitsUpdates === true;

/** By id, the table sinks that get a window's updates but can't tell which of them still hold. */
export function outdatedRowsIn(plan: Plan): Map<string, OutdatedRows> {
  const found = new Map<string, OutdatedRows>();
  if (!plan.nodes.some(emitsUpdates)) return found;
  const [originOf, lineageOf] = [originsIn(plan), traceLineage(plan.nodes)];
  for (const sink of nodesOfType(plan, "sink")) {
    const window = [...lineageOf(sink).heldBy].find(emitsUpdates);
    if (!window || sink.connector.kind !== "table" || sink.gives === "table") continue;
    const fault = faultOf(originOf(sink), window);
    if (!fault) continue;
    const [cause, remedy] = fault;
    found.set(sink.id, {
      message: `Outdated results of ${quote(window.id)} may be on the board, as ${cause}.`,
      remedy: `${remedy}, or set the window's emit to "final".`,
    });
  }
  return found;
}

function faultOf(origin: Origin | null, window: PlanNode): [cause: string, remedy: string] | null {
  const direct = "Connect the sink straight to the window";
  if (origin === null) return ["its updates are mixed with other rows", direct];
  if (origin.node !== window) {
    const { clock, resultKey } = flowOf(origin.node);
    // An alert, a script or a table's changes are events in their own right.
    const passesOn = clock === null && resultKey.from !== "code" && !takesTable(origin.node);
    return passesOn ? [`its updates can't be followed through ${quote(origin.node.id)}`, direct] : null;
  }
  const bounds = boundsOf(origin);
  if (!bounds)
    return ["a map removes the bounds that say which window is updated", "Keep windowStart and windowEnd"];
  if (!origin.keepsKeys) return ["a map changes the key that says which window is updated", "Keep the key"];
  if (bounds.window.kind === "session" && origin.nameOf("retracted") !== "retracted")
    return ["a map removes the field that says a session was withdrawn", "Keep the field retracted"];
  const filter = firstUnsteadyFilter(origin, bounds.window);
  return filter === null ? null : [`${quote(filter)} can hold back the update that replaces one`, direct];
}

/** One that may pass an update of a window, and then not a later one or its retraction. */
function firstUnsteadyFilter({ steps }: Origin, window: WindowPlan): string | null {
  const named = (fields: string[]) => fields.map((field) => ({ field, name: field }));
  const rises = window.aggregates.filter(({ fn }) => fn === "count" || fn === "max").map(({ as }) => as);
  let fixed = named([...windowBounds, ...groupNames(window)]);
  // A retraction has no aggregates, so it fails any test of one.
  let rising = named(window.kind === "session" ? [] : rises);
  for (const step of steps) {
    const { passThrough, port, id } = step;
    const isSteady = (condition: Condition) => readsOnly(condition, fixed) || isThreshold(condition, rising);
    if (passThrough.kind === "select" && !passThrough.conditions(port).every(isSteady)) return id;
    const follow = (fields: Named[]) =>
      fields.flatMap(({ field, name }) => {
        const next = nameAfter(step, name, field);
        return next === null ? [] : { field, name: next };
      });
    [fixed, rising] = [follow(fixed), follow(rising)];
  }
  return null;
}

type Named = { field: string; name: string };

function readsOnly({ test }: Condition, fields: Named[]): boolean {
  return !findPart(test.ast, (part) =>
    part.kind === "field"
      ? !fields.some(({ name }) => name === part.name)
      : part.kind === "variable" && part.name !== "$key",
  );
}

/** As in `count >= 3`, which stays true once it is. */
function isThreshold({ test: { ast }, holds }: Condition, rising: Named[]): boolean {
  if (!holds || ast.kind !== "binary" || (ast.operator !== ">" && ast.operator !== ">=")) return false;
  const { left, right } = ast;
  return left.kind === "field" && right.kind === "literal" && rising.some(({ name }) => name === left.name);
}

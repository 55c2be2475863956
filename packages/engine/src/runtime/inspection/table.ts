import { defaultOutput, type Json, stringifyJson } from "@casement/topology";
import { InspectionError } from "../../api/inspection.ts";
import type {
  RowChange,
  RowHistoryAnswer,
  RowHistoryQuery,
  TableAnswer,
  TableQuery,
} from "../../api/table-inspection.ts";
import { valueAtPath } from "../../expressions/compiler.ts";
import type { PresentRows } from "../../operator-interface/table.ts";
import { searchFor } from "../../operators/common/select.ts";
import type { Change, Row } from "../../records/change.ts";
import { compareValues } from "../../records/order.ts";
import { upstreamOf } from "../graph/graph.ts";
import type { GraphNode } from "../graph/node.ts";
import type { Port } from "../graph/port.ts";

/** A query holds the deployment up, so it looks at no more rows than these. */
const MOST_EXAMINED = 250_000;
/** Past its page, a query in the order of the keys goes on only this far to count the rows. */
const MOST_COUNTED = 10_000;
const RECENT_CHANGES = 50;

function tableAt(node: GraphNode, portName = defaultOutput): { rows: PresentRows; port: Port } {
  if (node.definition.role !== "sink" && upstreamOf(node).some(({ isOutdated }) => isOutdated))
    throw new InspectionError(`The table of node "${node.plan.id}" is being worked out again after an edit.`);
  const port = node.definition.role === "sink" ? node.inputs[0]?.port : node.ports.get(portName);
  const rows = port?.isTable && node.operator.tables?.rows?.(portName);
  if (port && rows) return { rows, port };
  const remedy =
    port && !port.isTable ? " Its records are events. A latest node makes a table of those." : "";
  const where = portName === defaultOutput ? "" : ` on its port "${portName}"`;
  throw new InspectionError(`Node "${node.plan.id}" has no table${where}.${remedy}`);
}

export function answerTable(node: GraphNode, query: TableQuery): TableAnswer {
  const { rows: present, port } = tableAt(node, query.port);
  const { rows, ...counts } = findRows(present, query);
  const recent = port.recentChanges?.newestFirst(port.count) ?? [];
  const lastChanges = new Map(recent.toReversed().map((entry) => [entry.change.key, entry]));
  return {
    ...counts,
    rows: rows.map((row) => {
      const key = row.key as string;
      const last = lastChanges.get(key);
      const changed = last && {
        op: opOf(last.change),
        timestamp: last.change.timestamp,
        number: last.number,
      };
      return { key, value: row.value, changed: changed ?? null };
    }),
    changes: port.count,
    recent: recent.slice(0, RECENT_CHANGES).map(plainChange),
  };
}

export function answerRowHistory(node: GraphNode, query: RowHistoryQuery): RowHistoryAnswer {
  const { port } = tableAt(node, query.port);
  const recent = port.recentChanges?.newestFirst(port.count) ?? [];
  const changes = recent.filter(({ change }) => change.key === query.key).map(plainChange);
  return { changes, trimmed: recent.length < port.count };
}

function findRows(present: PresentRows, query: TableQuery) {
  const { key, prefix = "", after, offset = 0, limit = 100 } = query;
  const { path = [], descending = false } = query.sort ?? {};
  const byKey = path.length === 0;
  const meets = conditionOf(query);
  const isInOrder = present.isOrdered && (byKey || key !== undefined);
  const range = key === undefined ? { prefix, from: byKey ? after : undefined } : { from: key };
  const wanted = offset + limit;

  let kept: { row: Row; by: Json }[] = [];
  const sortKept = () =>
    kept
      .sort(
        (a, b) =>
          compareValues(a.by, b.by, descending) || compareValues(a.row.key, b.row.key, descending && byKey),
      )
      .slice(0, wanted);
  const hasConditions = key !== undefined || prefix !== "" || after !== undefined || !!query.search;
  const mostCounted = hasConditions || present.size === null ? MOST_COUNTED : 0;
  let [examined, matched, isWhole] = [0, 0, true];
  for (const row of present.scan({ ...range, reverse: descending && byKey })) {
    isWhole = examined < (isInOrder && matched > wanted ? mostCounted : offset + MOST_EXAMINED);
    if (!isWhole) break;
    examined++;
    if (row !== null && meets(row) && (matched++ < wanted || !isInOrder))
      kept.push({ row, by: byKey ? null : valueAtPath(row.value, path) });
    if (kept.length > 2 * wanted + MOST_COUNTED) kept = sortKept();
    if (isInOrder && key !== undefined) break;
  }

  const counted = isWhole ? matched : null;
  const size = present.size ?? (hasConditions ? null : counted);
  const rows = sortKept()
    .slice(offset)
    .map(({ row }) => row);
  return {
    rows,
    next: matched > wanted ? (rows.at(-1)?.key ?? null) : null,
    total: size,
    matched: hasConditions ? counted : size,
    partial: !isWhole && !(isInOrder && matched > wanted),
    examined,
  };
}

function conditionOf({ key, prefix = "", search, after, sort }: TableQuery): (row: Row) => boolean {
  const contains = searchFor(search);
  const from = sort?.path.length ? undefined : after;
  return (row) => {
    const own = row.key as string;
    if ((key !== undefined && own !== key) || !own.startsWith(prefix)) return false;
    if (from !== undefined && (sort?.descending ? own >= from : own <= from)) return false;
    return contains(own) || contains(stringifyJson(row.value));
  };
}

function opOf({ before, after }: Change): RowChange["op"] {
  return before === null ? "insert" : after === null ? "delete" : "update";
}

function plainChange({ change, number }: { change: Change; number: number }): RowChange {
  const [before = null, after = null] = [change.before, change.after].map((row) => row?.toPlain().value);
  return { key: change.key, op: opOf(change), timestamp: change.timestamp, number, before, after };
}

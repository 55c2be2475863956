import type { Engine, PlainRecord } from "@casement/engine";
import { nodesOfType, type Plan, type SinkPlan } from "@casement/topology";
import { outputOf } from "../../connectors/registry.ts";
import type { RowPrinter } from "../../connectors/table/row-printer.ts";

const PAGE_ROWS = 1000;

/** The sinks that print, and that take a table. */
export function sinksOfTables(plan: Plan): SinkPlan[] {
  return nodesOfType(plan, "sink").filter(
    (sink) => sink.gives === "table" && outputOf(sink).to === "display",
  );
}

/** Whether a sink's rows are the places of one top, under the keys `["all", place]`. */
function isRanking(plan: Plan, id: string | undefined): boolean {
  const node = plan.nodes.find((one) => one.id === id);
  if (node?.type === "top") return node.groupBy === null;
  const keepsKeys = node?.type === "sink" || node?.type === "map" || node?.type === "filter";
  return keepsKeys && isRanking(plan, node.inputs[0]?.from);
}

/**
 * Prints a sink's present rows by key, each with the timestamp of its last change. They need not fit in memory, but for
 * a ranking, which goes by place.
 */
export async function printFinalRows(
  engine: Pick<Engine, "inspect">,
  plan: Plan,
  node: string,
  printer: RowPrinter,
): Promise<void> {
  const ranking: PlainRecord[] | null = isRanking(plan, node) ? [] : null;
  let after: string | undefined;
  do {
    const { rows } = engine.inspect({ type: "rows", node, after, limit: PAGE_ROWS });
    if (ranking) ranking.push(...rows);
    else for (const row of rows) printer.print(node, row);
    await printer.drain();
    after = rows.at(-1)?.key ?? undefined;
  } while (after !== undefined && printer.failure === null);
  for (const row of byPlace(ranking ?? [])) printer.print(node, row);
  await printer.drain();
}

/** Takes them by key. Of two keys, the shorter has the lower place. */
function byPlace(rows: PlainRecord[]): PlainRecord[] {
  return rows.toSorted((a, b) => String(a.key).length - String(b.key).length);
}

/** Folds the changes of tables into their rows, for an engine whose sinks keep none. */
export class FinalRows {
  readonly #tables: Map<string, Map<string, PlainRecord>>;
  readonly #plan: Plan;

  constructor(plan: Plan, sinks: SinkPlan[]) {
    this.#plan = plan;
    this.#tables = new Map(sinks.map(({ id }) => [id, new Map()]));
  }

  takes(sink: string): boolean {
    return this.#tables.has(sink);
  }

  change(sink: string, change: PlainRecord): void {
    const rows = this.#tables.get(sink);
    if (change.value === null) rows?.delete(String(change.key));
    else rows?.set(String(change.key), change);
  }

  /** In the order of `printFinalRows`. */
  async print(printer: RowPrinter): Promise<void> {
    for (const [sink, rows] of this.#tables) {
      const byKey = [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
      for (const row of isRanking(this.#plan, sink) ? byPlace(byKey) : byKey) printer.print(sink, row);
      await printer.drain();
    }
  }
}

import { defaultOutput, type PlanNode, takesTable } from "@casement/topology";
import {
  type Operator,
  type OperatorContext,
  outputTo,
  takesNoEvents,
} from "../../operator-interface/operator.ts";
import { Step } from "../../operator-interface/step.ts";
import type { PresentRows, TableOutput } from "../../operator-interface/table.ts";
import type { Change, Row } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";

type Create<Node> = (node: Node, context: OperatorContext) => Operator;

interface Result {
  port: string;
  out: TableOutput;
  row: Row;
}

/**
 * Lets an operator without state take a table too. It is run on the row before and on the row after, and what it gives
 * for the two is compared. So a row that no longer passes, or now fails, is deleted. Nothing is stored.
 */
export function rowByRow<Node extends PlanNode>(
  create: Create<Node>,
  { keepsKeys, keepsMostRows = false }: { keepsKeys: boolean; keepsMostRows?: boolean },
): Create<Node> {
  return (node, context) => {
    if (!takesTable(node)) return create(node, context);
    const counted = resultsOf(create, node, context, {});
    // A row's surprises were counted when it came. Only the plan's own expressions are watched, and no copy of them.
    const uncounted = resultsOf(create, structuredClone(node), context, {
      counter: () => ({ count: 0, example: null }),
      drop() {},
    });
    const receive = ({ before, after }: Change) => sendDifference(uncounted(before), counted(after));
    const rows = (port: string): PresentRows => {
      const input = context.rowsAt();
      const get = (key: CompactKey) => uncounted(input.get?.(key) ?? null)[0]?.row ?? null;
      return {
        size: null,
        isOrdered: keepsKeys && input.isOrdered,
        // A copy that lags is read through this node, which behind a filter might take long to fill a page.
        get: keepsMostRows && input.get ? get : undefined,
        *scan(range) {
          for (const given of input.scan(keepsKeys ? range : undefined)) {
            const results = uncounted(given).filter((result) => result.port === port);
            if (results.length === 0) yield null;
            for (const { row } of results) yield row;
          }
        },
      };
    };
    const forget = (given: Row) => {
      for (const { out, row } of uncounted(given)) out.forget(row);
    };
    return { input: takesNoEvents, tables: { changes: () => receive, forget, rows } };
  };
}

/** Makes a function of the operator, which gives what it sends for a row. A null value is no row. */
function resultsOf<Node>(
  create: Create<Node>,
  node: Node,
  context: OperatorContext,
  overrides: Partial<OperatorContext>,
): (row: Row | null) => Result[] {
  let results: Result[] = [];
  const catching: Partial<OperatorContext> = {
    ...overrides,
    // A step of its own never yields, so the results are all there when it returns.
    step: new Step(),
    output(port = defaultOutput) {
      const out = context.tableOutput(port);
      return outputTo((row) => void (row.isTombstone || results.push({ port, out, row })));
    },
  };
  const receive = create(node, Object.assign(Object.create(context), catching)).input("in");
  return (row) => {
    results = [];
    if (row !== null) receive(row);
    return results;
  };
}

/** Results that are in both lists have the same order in both, as branches and items do. */
function sendDifference(before: (Result | null)[], after: Result[]): void {
  let next = 0;
  for (const { out, row } of after) {
    let at = next;
    const fits = (old: Result | null | undefined) => old?.out === out && old.row.key === row.key;
    while (at < before.length && !fits(before[at])) at++;
    out.send(row.key as string, before[at]?.row ?? null, row);
    if (at < before.length) before[at] = null;
    next = at < before.length ? at + 1 : next;
  }
  for (const old of before) old?.out.send(old.row.key as string, old.row, null);
}

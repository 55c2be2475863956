import type { Node, SelectStmt } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import { columnExpr, type Expr, integerType, numberExpr } from "../plan/expr.ts";
import { filtered, type Plan, type Relation, type SortKey } from "../plan/plan.ts";
import { startOf, wholeNumberOf } from "../syntax/tree.ts";
import { compare } from "./expressions.ts";

interface Places {
  partition: Expr[];
  order: SortKey[];
  hasTies: boolean;
  skipped: number;
  count: number;
  location: number;
}

/** Keeps some places of each partition, as a filter on ROW_NUMBER would. */
export function keepPlaces(input: Plan, { skipped, count, ...rank }: Places): Plan {
  const { location } = rank;
  const column = { name: "place", type: integerType };
  const bound = (operator: string, place: number) =>
    compare(operator, columnExpr(column, location), numberExpr(place, location));
  const bounds = [bound("<=", skipped + count), ...(skipped > 0 ? [bound(">", skipped)] : [])];
  return filtered({ op: "rank", input, column, ...rank }, bounds);
}

function countOf(node: Node | undefined): number | undefined {
  if (!node || ("A_Const" in node && node.A_Const.isnull)) return undefined;
  const count = wholeNumberOf(node);
  if (count !== undefined && count >= 0) return count;
  throw new Refusal(startOf(node), "LIMIT and OFFSET take a whole number from 0.", "Write LIMIT 10.");
}

/** An order without a limit changes no row. */
export function limited({ plan: input, fields }: Relation, order: SortKey[], select: SelectStmt): Relation {
  const [count, skipped = 0] = [countOf(select.limitCount), countOf(select.limitOffset)];
  const hasTies = select.limitOption === "LIMIT_OPTION_WITH_TIES";
  if (skipped > 0 && (count === undefined || hasTies)) {
    const remedy = "Add a LIMIT, without ties.";
    throw new Refusal(startOf(select.limitOffset), "OFFSET needs a plain LIMIT.", remedy);
  }
  if (count === undefined) return { plan: input, fields };
  const location = startOf(select.limitCount);
  const plan = keepPlaces(input, { partition: [], order, hasTies, skipped, count, location });
  return { plan, fields, hasOneRow: count <= 1 && !hasTies };
}

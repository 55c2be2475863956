import { quote } from "@casement/topology";
import type { Alias, JoinExpr, Node, RangeFunction, RangeVar } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import { type Expr, integerType } from "../plan/expr.ts";
import type { Field, Flatten, Join, Plan, Relation } from "../plan/plan.ts";
import { fieldsOf, use } from "../plan/relations.ts";
import { describeType, wordsOf } from "../scalars/index.ts";
import { calledName, conjunctsOf, startOf } from "../syntax/tree.ts";
import { attach } from "./attach.ts";
import { Clause, hasSubquery } from "./clause.ts";
import type { Environment } from "./environment.ts";
import { Names, named } from "./names.ts";
import { bindSubquery } from "./subqueries.ts";
import { bindWindows, boundsOf, isWindowFunction, lastMoment } from "./time-windows.ts";
import { bindUsing } from "./using.ts";

export interface From {
  plan: Plan;
  names: Names;
}

const joinKinds: Record<string, Join["kind"]> = { JOIN_LEFT: "left", JOIN_RIGHT: "left", JOIN_FULL: "outer" };

/** Items between commas are joined with no condition. The optimiser finds theirs in WHERE. */
export function bindFrom([first, ...others]: [Node, ...Node[]], environment: Environment): From {
  return others.reduce((left, rarg) => bindJoin(left, { rarg }, environment), bindItem(first, environment));
}

function bindItem(node: Node, environment: Environment): From {
  const location = startOf(node);
  if ("JoinExpr" in node && node.JoinExpr.larg)
    return bindJoin(bindItem(node.JoinExpr.larg, environment), node.JoinExpr, environment);
  if ("RangeVar" in node) {
    const asOf = environment.asOf.get(location);
    if (!asOf) return bindTable(node.RangeVar, environment);
    throw new Refusal(
      asOf.location,
      "FOR SYSTEM_TIME AS OF belongs to the right side of a join.",
      "Swap the sides.",
    );
  }
  if (
    "RangeSubselect" in node &&
    node.RangeSubselect.subquery &&
    "SelectStmt" in node.RangeSubselect.subquery
  ) {
    const { subquery, alias } = node.RangeSubselect;
    const relation = environment.query(subquery.SelectStmt, environment);
    return withAlias(use(relation, location, alias?.aliasname), "", alias);
  }
  if ("RangeFunction" in node) return bindWindowed(node.RangeFunction, environment);
  throw new Refusal(location, "This can't be read in FROM.", "Name a table, a view or a subquery.");
}

function bindTable(
  { relname = "", schemaname, alias, location = 0 }: RangeVar,
  environment: Environment,
): From {
  const readable = environment.relation(schemaname ? `${schemaname}.${relname}` : relname, location);
  const from = withAlias(use(readable, location, readable.name), relname, alias);
  for (const table of from.names.tables) table.processingTimes = readable.processingTimes;
  return from;
}

export function renamed(fields: Field[], aliases: Node[] | undefined, location: number): Field[] {
  const names = wordsOf(aliases);
  if (names.length <= fields.length)
    return fields.map((field, index) => ({ ...field, name: names[index] ?? field.name }));
  throw new Refusal(
    location,
    `There are ${names.length} names for ${fields.length} columns.`,
    "Remove some.",
  );
}

function withAlias({ plan, fields }: Relation, name: string, alias: Alias | undefined): From {
  const table = { name: alias?.aliasname ?? name, fields: renamed(fields, alias?.colnames, plan.location) };
  return { plan, names: new Names([table]) };
}

function callOf({ functions = [] }: RangeFunction): Node | undefined {
  const [first, second] = functions;
  return first && !second && "List" in first ? first.List.items?.[0] : undefined;
}

function bindWindowed(range: RangeFunction, environment: Environment): From {
  const node = callOf(range);
  const location = startOf(range);
  const name = calledName(node);
  if (!node || !("FuncCall" in node) || !isWindowFunction(name)) {
    if (name === "unnest")
      throw new Refusal(location, "UNNEST needs rows to read.", "Write FROM t, UNNEST(t.list).");
    const remedy = "Use TUMBLE, HOP, SESSION or UNNEST.";
    throw new Refusal(location, `${quote(name ?? "This")} isn't supported in FROM.`, remedy);
  }
  if (range.ordinality)
    throw new Refusal(location, "Only UNNEST has an ordinality.", "Leave out WITH ORDINALITY.");
  const [table, ...args] = node.FuncCall.args ?? [];
  const relname = table && "ColumnRef" in table ? wordsOf(table.ColumnRef.fields).join(".") : undefined;
  const subquery = table && "SubLink" in table ? table.SubLink.subselect : undefined;
  if (relname === undefined && !subquery)
    throw new Refusal(location, "The first argument must be a table.", "Name a table or a view.");
  const item = subquery
    ? { RangeSubselect: { subquery } }
    : { RangeVar: { relname, location: startOf(table) } };
  const { plan, names } = bindItem(item, environment);
  const clause = new Clause({ names, rows: { plan }, environment, withoutSubqueries: "Name a column." });
  const windows = bindWindows(node.FuncCall, args, plan, clause.expressions);
  // The bounds of an earlier window give way, so that windows can be made of windows.
  const [start, end] = boundsOf(windows);
  const bounds = [start, end, { name: "window_time", value: lastMoment(end.value), isHidden: true }];
  const kept = names.fields.filter(({ name }) => named(bounds, name).length === 0);
  return withAlias({ plan: windows, fields: [...kept, ...bounds] }, relname ?? "", range.alias);
}

export function flatten(input: Plan, of: Expr, name: string, keepsEmpty: boolean): Flatten {
  const { type, location } = of;
  if (type.name !== "array") {
    const remedy = "Declare the column as an array, such as TEXT[] or JSONB[].";
    throw new Refusal(location, `UNNEST needs an array, and this is ${describeType(type)}.`, remedy);
  }
  const [item, place] = [
    { name, type: type.of },
    { name: "ordinality", type: integerType },
  ];
  return { op: "flatten", input, of, item, place, keepsEmpty, location };
}

/** UNNEST or a LATERAL subquery, which read the rows to their left. */
function bindLateral(left: From, join: JoinExpr, environment: Environment): From | undefined {
  const { rarg, jointype = "JOIN_INNER", quals } = join;
  const range = rarg && "RangeFunction" in rarg ? rarg.RangeFunction : undefined;
  const call = range && callOf(range);
  const lateral =
    rarg && "RangeSubselect" in rarg && rarg.RangeSubselect.lateral ? rarg.RangeSubselect : undefined;
  if (!lateral && calledName(call) !== "unnest") return undefined;
  const location = startOf(rarg);
  const isAlways = quals && "A_Const" in quals && quals.A_Const.boolval?.boolval;
  if (
    (jointype !== "JOIN_INNER" && !(jointype === "JOIN_LEFT" && isAlways)) ||
    join.usingClause ||
    join.isNatural
  ) {
    const remedy = "Use a comma, JOIN … ON, or LEFT JOIN … ON TRUE.";
    throw new Refusal(location, "UNNEST and LATERAL can't be joined this way.", remedy);
  }
  const kind = jointype === "JOIN_LEFT" ? "left" : "inner";
  const rows = { plan: left.plan };
  const clause = new Clause({ names: left.names, rows, environment });
  let fields: Field[];
  if (lateral?.subquery && "SelectStmt" in lateral.subquery) {
    fields = attach(rows, bindSubquery(lateral.subquery.SelectStmt, location, clause), { kind }).fields;
  } else {
    const [list, other] = (call && "FuncCall" in call && call.FuncCall.args) || [];
    if (!list || other) throw new Refusal(location, "UNNEST takes one array.", "Write one UNNEST for each.");
    const of = clause.expressions.value(list);
    const name = wordsOf(range?.alias?.colnames)[0] ?? range?.alias?.aliasname ?? "unnest";
    const plan = flatten(rows.plan, of, name, kind === "left");
    rows.plan = plan;
    fields = fieldsOf(range?.ordinality ? [plan.item, plan.place] : [plan.item], location);
  }
  const right = withAlias({ plan: rows.plan, fields }, lateral ? "" : "unnest", (lateral ?? range)?.alias);
  const names = left.names.beside(right.names, location);
  if (!isAlways) new Clause({ names, rows, environment }).keep(quals);
  return { plan: rows.plan, names };
}

function bindJoin(left: From, join: JoinExpr, environment: Environment): From {
  const { rarg, jointype = "JOIN_INNER", quals } = join;
  const location = startOf(rarg);
  if (!rarg || join.alias || join.join_using_alias)
    throw new Refusal(location, "A join can't have an alias.", "Put it in a subquery.");
  const lateral = bindLateral(left, join, environment);
  if (lateral) return lateral;

  const written = "RangeVar" in rarg ? environment.asOf.get(location) : undefined;
  const right = "RangeVar" in rarg ? bindTable(rarg.RangeVar, environment) : bindItem(rarg, environment);
  const { fields, conditions } = bindUsing(left.names, right.names, join, location);
  const names = left.names.beside(right.names, location, fields);
  if (fields.length > sqlLimits.columns)
    throw new Refusal(
      location,
      `FROM has more columns than the limit of ${sqlLimits.columns}.`,
      "Select fewer.",
    );
  const kind = joinKinds[jointype] ?? "inner";
  const [first, second] = jointype === "JOIN_RIGHT" ? [right, left] : [left, right];
  const plan: Join = { op: "join", kind, left: first.plan, right: second.plan, conditions, location };
  if (written) {
    if (kind === "outer" || first !== left)
      throw new Refusal(
        written.location,
        "A join as of a time must be inner or left.",
        "Use JOIN or LEFT JOIN.",
      );
    const words = written.column && !left.names.isProcessingTime(written.column) ? written.column : null;
    const time = words && left.names.find(words, written.location)?.value;
    if (time === undefined) throw left.names.unknown(words ?? [], written.location);
    plan.asOf = { time, location: written.location };
  }
  const withoutSubqueries = kind === "inner" ? undefined : "Move it into a subquery on one side of the join.";
  const clause = new Clause({ names, rows: { plan }, environment, withoutSubqueries });
  for (const part of conjunctsOf(quals)) {
    if (kind === "inner" && hasSubquery(part)) clause.keep(part);
    else conditions.push(clause.expressions.condition(part));
  }
  return { plan: clause.rows.plan, names };
}

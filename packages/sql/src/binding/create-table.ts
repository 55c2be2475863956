import { type Json, parseDuration, quote } from "@casement/topology";
import type { Constraint, CreateStmt, DefElem, Node } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import type { DeclaredColumn, DeclaredTable } from "../plan/plan.ts";
import { intervalMs, typeOf, wordsOf } from "../scalars/index.ts";
import { processingTimeType, watermarkPrefix } from "../syntax/dialects.ts";
import type { Statement } from "../syntax/parse.ts";
import { startOf } from "../syntax/tree.ts";
import { named, suggest } from "./names.ts";

const harmless = new Set(["CONSTR_NULL", "CONSTR_NOTNULL", "CONSTR_UNIQUE", "CONSTR_FOREIGN"]);

export function declareTable(
  name: string,
  create: CreateStmt,
  statement: Statement,
): { table: DeclaredTable; processingTimes: string[] } {
  const { location } = statement;
  const table: DeclaredTable = {
    name,
    location,
    columns: [],
    primaryKey: [],
    graceMs: null,
    options: new Map(),
  };
  const processingTimes: string[] = [];
  const constraints: Constraint[] = [];
  if (create.inhRelations || create.partspec || create.ofTypename)
    throw new Refusal(location, "A table can have only columns and options.", "Leave the rest out.");
  for (const element of create.tableElts ?? []) {
    if ("Constraint" in element) {
      constraints.push(element.Constraint);
      continue;
    }
    const {
      colname = "",
      typeName,
      collClause,
      location: at = startOf(element),
      constraints: own = [],
    } = "ColumnDef" in element ? element.ColumnDef : {};
    if (!typeName) throw new Refusal(at, "This is no column.", "Give each column a name and a type.");
    if (collClause)
      throw new Refusal(
        startOf(collClause),
        "COLLATE isn't supported.",
        "Leave it out. Text is ordered by its characters' codes.",
      );
    if (table.columns.some((column) => column.name === colname))
      throw new Refusal(at, `${quote(colname)} is declared twice.`, "Remove one.");
    if (table.columns.length >= sqlLimits.columns)
      throw new Refusal(
        at,
        `There are more columns than the limit of ${sqlLimits.columns}.`,
        "Declare only those in use.",
      );
    if (wordsOf(typeName.names).join() === processingTimeType) processingTimes.push(colname);
    else
      table.columns.push({
        name: colname,
        type: typeOf(typeName),
        field: statement.spellingAt(at) ?? colname,
      });
    const keys = [{ String: { sval: colname } }];
    constraints.push(...own.flatMap((node) => ("Constraint" in node ? { ...node.Constraint, keys } : [])));
  }
  for (const node of create.options ?? []) if ("DefElem" in node) addOption(table, node.DefElem, statement);
  readTime(table);
  for (const constraint of constraints) addConstraint(table, constraint);
  return { table, processingTimes };
}

export function columnOf(table: DeclaredTable, name: string, location: number): DeclaredColumn {
  const [column] = named(table.columns, name);
  if (column) return column;
  const remedy = suggest(name, table.columns, "Declare it.");
  throw new Refusal(location, `${quote(table.name)} has no column ${quote(name)}.`, remedy);
}

function addOption({ options }: DeclaredTable, option: DefElem, statement: Statement): void {
  const { defnamespace, defname = "", arg, location = 0 } = option;
  const written = defnamespace ? `${defnamespace}.${defname}` : (statement.spellingAt(location) ?? defname);
  const key = written.toLowerCase().replace(/[._-]/g, "");
  if (options.has(key)) throw new Refusal(location, `${quote(written)} is set twice.`, "Remove one.");
  options.set(key, { written, value: optionValue(arg, statement), location });
}

function optionValue(arg: Node | undefined, statement: Statement): Json {
  if (!arg) return true;
  if ("Integer" in arg) return arg.Integer.ival ?? 0;
  if ("Float" in arg) return Number(arg.Float.fval);
  if ("String" in arg) return arg.String.sval ?? "";
  return statement.spellingAt(startOf(arg)) ?? null;
}

function readTime(table: DeclaredTable): void {
  const [time, grace] = [table.options.get("time"), table.options.get("grace")];
  if (time) table.time = columnOf(table, String(time.value), time.location);
  table.options.delete("time");
  table.options.delete("grace");
  if (!grace) return;
  table.graceMs = parseDuration(grace.value);
  if (table.graceMs === null)
    throw new Refusal(
      grace.location,
      `${quote(String(grace.value))} is no duration.`,
      "Write grace = '10s', '5m' or '1h'.",
    );
}

function addConstraint(
  table: DeclaredTable,
  { contype = "CONSTR_NULL", conname, keys, raw_expr, location = 0 }: Constraint,
): void {
  if (contype === "CONSTR_PRIMARY") {
    if (table.primaryKey.length > 0)
      throw new Refusal(location, "There are two primary keys.", "Write PRIMARY KEY (a, b).");
    table.primaryKey = wordsOf(keys).map((name) => columnOf(table, name, location));
  } else if (conname?.startsWith(watermarkPrefix) && raw_expr) {
    table.time = columnOf(table, conname.slice(watermarkPrefix.length), location);
    const { lexpr = raw_expr, name, rexpr } = "A_Expr" in raw_expr ? raw_expr.A_Expr : {};
    const isOwn =
      "ColumnRef" in lexpr && named([table.time], wordsOf(lexpr.ColumnRef.fields).join(".")).length > 0;
    table.graceMs = rexpr ? intervalMs(rexpr) : 0;
    if (!isOwn || (rexpr && wordsOf(name).join() !== "-") || table.graceMs < 0)
      throw new Refusal(
        location,
        "A watermark is its column less an interval.",
        "Write WATERMARK FOR t AS t - INTERVAL '5 seconds'.",
      );
  } else if (!harmless.has(contype)) {
    const cause = "Defaults, checks and generated columns aren't supported.";
    throw new Refusal(location, cause, "Work it out in a view, with COALESCE or WHERE.");
  }
}

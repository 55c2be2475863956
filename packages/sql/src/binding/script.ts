import { quote } from "@casement/topology";
import type { InsertStmt, Node, RangeVar } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import type { Remark } from "../model/range.ts";
import { Refusal } from "../model/refusal.ts";
import { converted, derive } from "../plan/expr.ts";
import type { DeclaredTable, Field, Output, Relation, Tap } from "../plan/plan.ts";
import { claim, fieldsOf, typed, use } from "../plan/relations.ts";
import { requireFewSteps } from "../plan/walk.ts";
import type { Statement } from "../syntax/parse.ts";
import { startOf } from "../syntax/tree.ts";
import { columnOf, declareTable } from "./create-table.ts";
import type { Environment, Readable } from "./environment.ts";
import { renamed } from "./from.ts";
import { named, suggest } from "./names.ts";
import { bindQuery, unionOf, withQueries } from "./query.ts";

export interface Entry extends Readable {
  kind: "table" | "view" | "node";
  location: number;
  table?: DeclaredTable;
  isMaterialized?: boolean;
  /** Where a query first reads it. */
  readAt?: number;
}

/** Thrown at the use of a name whose own statement has an error, which is reported already. */
export class FollowOnError extends Error {}

function nameOf({ schemaname, relname = "" }: RangeVar = {}): string {
  return schemaname ? `${schemaname}.${relname}` : relname;
}

/** Takes the statements one by one, and collects what they declare and what they put out. */
export class Script {
  readonly entries: Entry[];
  /** In lower case. */
  readonly brokenNames = new Set<string>();
  readonly #remark: Remark;
  readonly #inserts = new Map<Entry, (Relation & { location: number })[]>();
  #result?: Output;
  #references = 0;

  constructor(taps: Tap[], remark: Remark) {
    this.#remark = remark;
    this.entries = taps.map((plan) => ({
      kind: "node",
      name: plan.name,
      plan,
      fields: fieldsOf(plan.columns, 0),
      location: 0,
    }));
  }

  add(statement: Statement): void {
    const { node, location } = statement;
    const environment = this.#environment(statement);
    if ("CreateStmt" in node) {
      const name = this.#newName(node.CreateStmt.relation);
      const { table, processingTimes } = declareTable(name, node.CreateStmt, statement);
      const [plan, fields] = [{ op: "scan" as const, table, location }, fieldsOf(table.columns, location)];
      this.entries.push({ kind: "table", name, plan, fields, table, processingTimes, location });
    } else if ("ViewStmt" in node) {
      const { view, aliases, query } = node.ViewStmt;
      this.#addView(view, aliases, this.#query(query, environment), false);
    } else if ("CreateTableAsStmt" in node) {
      const { into, query } = node.CreateTableAsStmt;
      if (into?.options)
        throw new Refusal(
          startOf(into.options),
          "A view takes no options.",
          "Declare a table with them, and INSERT INTO it.",
        );
      this.#addView(into?.rel, into?.colNames, this.#query(query, environment), true);
    } else if ("InsertStmt" in node) {
      this.#addInsert(node.InsertStmt, withQueries(node.InsertStmt.withClause, environment), location);
    } else if ("SelectStmt" in node) {
      if (this.#result)
        throw new Refusal(
          location,
          "Only one SELECT can stand alone.",
          "Make the others materialized views.",
        );
      const { plan, fields } = this.#query(node, environment);
      this.#result = { name: "result", plan, fields: this.#withOwnNames(fields), locations: [location] };
      const { sortClause, limitCount, distinctClause } = node.SelectStmt;
      if (sortClause && !limitCount && !distinctClause?.some((one) => Object.keys(one).length > 0))
        this.#remark(
          startOf(sortClause),
          "Without LIMIT, ORDER BY changes nothing: a stream's rows come as they are ready.",
          "Add a LIMIT, or sort where the rows are read.",
        );
    } else {
      const remedy =
        "DropStmt" in node
          ? "Leave it out. Each script starts with no tables."
          : "Use CREATE TABLE, CREATE VIEW, INSERT INTO or SELECT.";
      throw new Refusal(location, "This kind of statement can't be drawn.", remedy);
    }
  }

  /** A materialized view that nothing reads is a result too. */
  outputs(): Output[] {
    const views = this.entries.filter(({ isMaterialized, readAt }) => isMaterialized && readAt === undefined);
    const inserts = [...this.#inserts].map(([{ name, table, readAt, location }, queries]): Output => {
      if (readAt !== undefined)
        throw new Refusal(
          readAt,
          `${quote(name)} is both written and read.`,
          "Put the query in a view, and read that.",
        );
      const locations = queries.map((query) => query.location);
      const [only, other] = queries;
      const { plan, fields } = only && !other ? only : unionOf(queries, locations[0] ?? location);
      return { name, into: table, plan, fields, locations: [location, ...locations] };
    });
    return [
      ...views.map(({ name, plan, fields, location }) => ({
        // Its name goes to its sink, and not to the node in front of that.
        name,
        plan: plan.op === "project" ? { ...plan, name: undefined } : plan,
        fields,
        locations: [location],
      })),
      ...inserts,
      ...(this.#result ? [this.#result] : []),
    ];
  }

  #environment({ asOf }: Statement): Environment {
    const count = (location: number) => {
      if (++this.#references <= sqlLimits.references) return;
      const cause = `There are more queries and uses of tables than the limit of ${sqlLimits.references}.`;
      throw new Refusal(location, cause, "Split the SQL into several topologies.");
    };
    return {
      asOf,
      query(select, environment) {
        count(startOf(select));
        const relation = bindQuery(select, environment);
        requireFewSteps(relation.plan);
        return relation;
      },
      relation: (name, location) => {
        count(location);
        const entry = this.#find(name, location);
        entry.readAt ??= location;
        return entry;
      },
    };
  }

  #find(name: string, location: number): Entry {
    const [entry] = named(this.entries, name);
    if (entry) return entry;
    if (this.brokenNames.has(name.toLowerCase())) throw new FollowOnError();
    const remedy = suggest(
      name,
      this.entries,
      "Declare it first, with CREATE TABLE … WITH (connector = 'file', path = '…').",
    );
    throw new Refusal(location, `There is no table or view ${quote(name)}.`, remedy);
  }

  #newName(relation: RangeVar | undefined): string {
    const name = nameOf(relation);
    const index = this.entries.findIndex((entry) => entry.name === name);
    if (index === -1) return name;
    // A script needn't know the canvas that it is pasted onto, so its own names hide those of nodes.
    if (this.entries[index]?.kind === "node") {
      this.entries.splice(index, 1);
      return name;
    }
    throw new Refusal(relation?.location ?? 0, `${quote(name)} exists already.`, "Choose another name.");
  }

  #query(node: Node | undefined, environment: Environment): Relation {
    if (node && "SelectStmt" in node && !node.SelectStmt.valuesLists)
      return environment.query(node.SelectStmt, environment);
    throw new Refusal(
      startOf(node),
      "Only a SELECT has rows to draw.",
      "Keep constant rows in a file, and declare that as a table.",
    );
  }

  #addView(
    view: RangeVar | undefined,
    aliases: Node[] | undefined,
    query: Relation,
    isMaterialized: boolean,
  ): void {
    const [name, location] = [this.#newName(view), view?.location ?? 0];
    const fields = this.#withOwnNames(renamed(query.fields, aliases, location));
    this.entries.push({
      kind: "view",
      name,
      ...use({ ...query, fields }, location, name),
      isMaterialized,
      location,
    });
  }

  /** A record can't have two fields of one name, as a result in Postgres can. */
  #withOwnNames(fields: Field[]): Field[] {
    const [wanted, given] = [new Set(fields.map(({ name }) => name)), new Set<string>()];
    return fields.map(({ name, value }) => {
      const own = given.has(name) ? claim(name, wanted) : name;
      given.add(own);
      if (own !== name)
        this.#remark(
          value.location,
          `Another column is named ${quote(name)}, so this one is ${quote(own)}.`,
          "Give it an alias.",
        );
      return { name: own, value: typed(value) };
    });
  }

  #addInsert(insert: InsertStmt, environment: Environment, location: number): void {
    const entry = this.#find(nameOf(insert.relation), insert.relation?.location ?? location);
    const { table } = entry;
    if (!table)
      throw new Refusal(
        location,
        `${quote(entry.name)} is no declared table.`,
        "Declare one with CREATE TABLE.",
      );
    if (insert.onConflictClause || insert.returningClause)
      throw new Refusal(
        location,
        "ON CONFLICT and RETURNING aren't supported.",
        "Leave it out. A primary key makes the sink upsert.",
      );
    const { plan, fields } = this.#query(
      insert.selectStmt ?? { SelectStmt: { valuesLists: [] } },
      environment,
    );
    const part = insert.cols?.find((node) => "ResTarget" in node && node.ResTarget.indirection);
    if (part)
      throw new Refusal(startOf(part), "A part of a column can't be written.", "Name the whole column.");
    const listed = insert.cols?.map((node) =>
      columnOf(table, ("ResTarget" in node && node.ResTarget.name) || "", startOf(node)),
    );
    const targets = listed ?? table.columns;
    if (fields.length !== targets.length || new Set(targets).size < targets.length) {
      const cause = `The query gives ${fields.length} columns for the ${new Set(targets).size} of ${quote(table.name)}.`;
      throw new Refusal(
        location,
        cause,
        `Select one for each, or list them once each, as in INSERT INTO ${table.name} (a, b).`,
      );
    }
    const values = table.columns.map((column) => {
      const value = fields[targets.indexOf(column)]?.value;
      const missing = derive(column.type, location, [], () => ({ code: "null", isNullable: true }));
      return { name: column.field, value: value ? converted(value, column.type, "assignment") : missing };
    });
    this.#inserts.set(entry, [...(this.#inserts.get(entry) ?? []), { plan, fields: values, location }]);
  }
}

import type { FieldScope } from "../expressions/shapes/expression-shape.ts";
import { findField, objectShape, plainShape, type Shape } from "../expressions/shapes/shape.ts";
import { type Expression, walkAst } from "../expressions/syntax/ast.ts";
import { choices } from "../options/config.ts";
import { checkDistinct } from "../options/names.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import { rowsOf, textOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import { type JsonObject, matchField } from "../values/json/json.ts";
import type { TimeOptions } from "../values/time/options.ts";

const typeLabels = {
  text: "Text",
  integer: "Whole number",
  number: "Number",
  boolean: "Boolean",
  timestamp: "Timestamp",
  date: "Date",
  json: "JSON",
};

export type ColumnType = keyof typeof typeLabels;

export interface Column {
  name: string;
  type: ColumnType;
}

/** The fields that a source reads as a given type. */
export interface DeclaredColumns {
  list: Column[];
  /** How the timestamps and dates among them are written. */
  times: TimeOptions;
}

export const oneColumn: Option[] = [
  { name: "name", label: "Column", help: "The field's name.", control: "text", required: true },
  {
    name: "type",
    label: "Type",
    help: "What its values are read as. A timestamp or a date becomes epoch milliseconds.",
    control: "choice",
    choices: choices(typeLabels),
    required: true,
  },
];

export const columnsOption: Option = {
  name: "columns",
  label: "Declared columns",
  help: "Fields that are read as a given type, before the key and the time. A record with a value that doesn't fit is dropped.",
  control: "rows",
  noun: "column",
  columns: oneColumn,
  advanced: true,
};

export function readDeclaredColumns(
  values: OptionValues,
  report: Report,
  times: TimeOptions,
): DeclaredColumns | null {
  const list = values
    .rows("columns", oneColumn)
    .map((row) => ({ name: row.text("name"), type: row.text<ColumnType>("type") }));
  const names = list.map(({ name }) => name);
  checkDistinct(names, [], (index) => `columns[${index}].name`, report);
  return list.length === 0 ? null : { list, times };
}

/** The columns whose cells a CSV reader must leave as they are written. */
export function writtenColumns({ columns }: { columns?: DeclaredColumns }): string[] {
  return (columns?.list ?? []).flatMap(({ name, type }) => (type === "text" || type === "json" ? name : []));
}

/** Whether an expression reads a column that has become epoch milliseconds. */
export function readsTimeColumn({ list }: DeclaredColumns, { ast, ignoreCase }: Expression): boolean {
  const names = list.flatMap(({ name, type }) => (type === "timestamp" || type === "date" ? name : []));
  let found = false;
  walkAst(ast, (part) => {
    if (part.kind === "field")
      found ||= ignoreCase ? matchField(part.name, names) !== undefined : names.includes(part.name);
  });
  return found;
}

/** The shape of a source's records once its columns are read. Takes any config, however wrong. */
export function inferColumns(config: JsonObject, { value, ignoreCase }: FieldScope): Shape {
  const { fields } = value;
  const rows = rowsOf(config, "columns");
  if (!fields || rows.length === 0) return value;
  const shapes = new Map(fields.map((field) => [field.name, field]));
  for (const row of rows) {
    const [declared, { type }] = [textOf(row, "name"), row];
    const field = findField(fields, declared, true);
    if (!field) continue;
    const name = ignoreCase ? field.name : declared;
    const read = type === "text" || type === "boolean" ? type : type === "json" ? "any" : "number";
    const isAsSampled = read === field.type || (type === "json" && !ignoreCase);
    shapes.set(name, {
      ...(isAsSampled ? field : plainShape(read, field.nullable)),
      name,
      example: field.example,
    });
  }
  return objectShape([...shapes.values()]);
}

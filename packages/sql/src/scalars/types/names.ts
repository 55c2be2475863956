import { closest } from "@casement/topology";
import type { TypeName } from "libpg-query";
import type { SqlType } from "../../model/types.ts";
import { locating, refuse } from "../code/refuse.ts";
import { builtInName } from "../code/tree.ts";

export const types = {
  boolean: { name: "boolean" },
  integer: { name: "integer", bits: 32 },
  bigint: { name: "integer", bits: 64 },
  numeric: { name: "numeric" },
  double: { name: "double" },
  text: { name: "text" },
  date: { name: "date" },
  timestamp: { name: "timestamp" },
  timestamptz: { name: "timestamp", hasZone: true },
  interval: { name: "interval" },
  json: { name: "json" },
  unknown: { name: "unknown" },
} as const satisfies Record<string, SqlType>;

/** By the names that the parser gives, which has turned INTEGER into int4. */
const byName = new Map<string, SqlType>(
  Object.entries({
    bool: types.boolean,
    int2: { name: "integer", bits: 16 },
    int4: types.integer,
    int8: types.bigint,
    numeric: types.numeric,
    float4: types.double,
    float8: types.double,
    text: types.text,
    varchar: types.text,
    date: types.date,
    timestamp: types.timestamp,
    timestamptz: types.timestamptz,
    interval: types.interval,
    json: types.json,
    jsonb: types.json,
    // Flink's and ksqlDB's names.
    string: types.text,
    double: types.double,
    tinyint: { name: "integer", bits: 16 },
    timestamp_ltz: types.timestamptz,
  } as const),
);

const nearest = new Map(
  Object.entries({
    TEXT: "bpchar char uuid bytea bytes binary varbinary inet time timetz",
    BIGINT: "long serial bigserial",
    NUMERIC: "money number",
    TIMESTAMP: "datetime timestamp_ntz",
    JSONB: "map struct row variant",
  }).flatMap(([name, others]) => others.split(" ").map((other) => [other, name])),
);

export function typeOf(typeName: TypeName): SqlType {
  return locating(typeName.location, () => {
    const name = builtInName(typeName.names);
    const type = withModifiers(byName.get(name) ?? refuseType(name), modifiersOf(typeName));
    const dimensions = typeName.arrayBounds?.length ?? 0;
    if (dimensions > 1) refuse("An array can have only one dimension.", "Use JSONB for nested lists.");
    return dimensions === 1 ? { name: "array", of: type } : type;
  });
}

function refuseType(name: string): never {
  const other = nearest.get(name);
  const near = closest(name, [...byName.keys(), "integer", "bigint", "boolean", "decimal"]);
  return refuse(
    `The type ${name === "bpchar" ? "char" : name} isn't supported.`,
    other || near ? `Use ${other ?? near}.` : "docs/sql-functions.md lists the types.",
  );
}

export function modifiersOf({ typmods = [] }: TypeName): number[] {
  return typmods.map((node) =>
    "A_Const" in node && node.A_Const.ival
      ? (node.A_Const.ival.ival ?? 0)
      : refuse("A type's size must be a whole number.", "Write it as in NUMERIC(10, 2)."),
  );
}

function withModifiers(type: SqlType, [first, second = 0]: number[]): SqlType {
  if (first === undefined || type.name === "interval") return type;
  if (type.name === "timestamp") return first < 3 ? { ...type, precision: first } : type;
  if (type.name === "text" && first >= 1) return { ...type, length: first };
  if (type.name === "numeric" && first >= 1 && first <= 300 && second >= 0 && second <= 100)
    return { ...type, precision: first, scale: second };
  return refuse(`The type ${describeType(type)} can't have this size.`, "Leave the size out.");
}

/** As Postgres names it in a message. */
export function describeType(type: SqlType): string {
  if (type.name === "array") return `${describeType(type.of)}[]`;
  if (type.name === "integer") return { 16: "smallint", 32: "integer", 64: "bigint" }[type.bits ?? 64];
  if (type.name === "timestamp" && type.hasZone) return "timestamptz";
  return type.name === "double" ? "double precision" : type.name === "json" ? "jsonb" : type.name;
}

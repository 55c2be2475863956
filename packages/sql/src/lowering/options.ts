import { didYouMean, type Json, type JsonObject, type Option, parseJson, quote } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import type { DeclaredTable } from "../plan/plan.ts";

/** By the names that other systems give their options. */
const elsewhere: [RegExp, string][] = [
  [
    /bootstrapserver|^properties|^url$|^hostname$|password|username/,
    "Addresses and secrets belong to a named connection. Write connection = 'name'.",
  ],
  [/^kafkatopic$/, "Write connector = 'kafka', topic = '…'."],
  [/^valueformat$/, "Write format = 'json'."],
  [/^scanstartup/, "Write from = 'earliest' or 'latest'."],
  [/^timestamp$/, "Write time = 'column'."],
];

const postgres = "Write connector = 'postgres', connection = 'db', table = '…'.";
const tableSink = "Leave WITH out. The rows then go to a table sink.";

/** By Flink's names for connectors and formats. */
const valuesElsewhere = new Map([
  ["filesystem", "Write connector = 'file'. A CSV file has its columns' names in its first line."],
  ["upsert-kafka", "Write connector = 'kafka', and keep the primary key."],
  ["jdbc", postgres],
  ["postgres-cdc", postgres],
  ["datagen", "Write connector = 'generator', stream = 'orders'."],
  ["print", tableSink],
  ["blackhole", tableSink],
  ["debezium-json", "Write envelope = 'debezium'."],
]);

/** SQL has only text and numbers for options. What can't be converted is left for validation to name. */
function valueFor(option: Option, value: Json): Json {
  if (typeof value === "number" && option.control === "integers") return [value];
  if (typeof value !== "string") return value;
  const items = value.split(",").map((item) => item.trim());
  if (option.control === "boolean")
    return /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value;
  if (option.control === "number") return /^-?[\d.]+$/.test(value) ? Number(value) : value;
  if (option.control === "duration" && value === "null") return null;
  if (option.control === "choice")
    return (
      option.choices.find((choice) => choice.value.toLowerCase() === value.toLowerCase())?.value ?? value
    );
  if (option.control === "names") return items;
  if (option.control === "integers") return items.map(Number);
  if (option.control !== "rows") return value;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}

/** A table's WITH as the options of a node, whose names it may spell in any letter case and with underscores. */
export function readOptions(
  table: DeclaredTable,
  options: readonly Option[],
): { config: JsonObject; optionLocations: Map<string, number> } {
  const config: JsonObject = {};
  const optionLocations = new Map<string, number>();
  const connector = table.options.get("connector")?.value;
  const fitting = options.filter(
    ({ when }) => when?.connector?.includes(String(connector).toLowerCase()) ?? true,
  );
  for (const [key, { written, value, location }] of table.options) {
    const option = [...fitting, ...options].find(({ name }) => name.toLowerCase() === key);
    if (!option) {
      const names = [...new Set(fitting.map(({ name }) => name)), "grace"];
      const remedy = elsewhere.find(([pattern]) => pattern.test(key))?.[1] ?? didYouMean(written, names);
      throw new Refusal(location, `${quote(written)} is no option of this table.`, remedy);
    }
    const instead = /^(connector|format)$/.test(key) && valuesElsewhere.get(String(value));
    if (instead) throw new Refusal(location, `There is no ${key} ${quote(String(value))}.`, instead);
    config[option.name] = valueFor(option, value);
    optionLocations.set(option.name, location);
  }
  return { config, optionLocations };
}

import { aggregateFunctions } from "../src/aggregates/functions.ts";
import { aggregatesOption } from "../src/aggregates/option.ts";
import { columnsOption, oneColumn } from "../src/columns/options.ts";
import { sinkConnectors, sourceConnectors } from "../src/connectors/index.ts";
import { tileColumns } from "../src/connectors/table/tiles.ts";
import { columnTypeOptions, envelopeOptions } from "../src/debezium/options.ts";
import { functionGroups, functionSignature } from "../src/expressions/functions/index.ts";
import { deployOptions } from "../src/model/deploy-options.ts";
import { nodeDefinitions } from "../src/nodes/index.ts";
import { recordOptions } from "../src/nodes/source.ts";
import type { Option } from "../src/options/option.ts";
import { stringifyJson } from "../src/values/json/text.ts";

const code = (text: string) => `\`${text}\``;

function table(head: string[], rows: string[][]): string {
  const cell = (text: string) => text.replaceAll("|", "\\|");
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

function kindOf(option: Option): string {
  const choices = "choices" in option ? option.choices.map(({ value }) => code(value)) : [];
  if (option.control === "choice") return choices.join(", ");
  if (option.control === "instant") return [...choices, "a point in time"].join(", ");
  if (option.control === "rows")
    return `list of ${code(`{ ${option.columns.map(({ name }) => name).join(", ")} }`)}`;
  if (option.control === "expression" && option.orNames) return "expression, or name: expression";
  if (option.control === "duration" && option.orWord) return `duration, or ${code(option.orWord)}`;
  const words: Partial<Record<Option["control"], string>> = {
    code: "text",
    names: "list of names",
    integers: "list of numbers",
    assignments: "name: expression",
  };
  return words[option.control] ?? option.control;
}

function optionTable(options: readonly Option[]): string {
  const rows = options.map((option) => {
    const conditions = Object.entries(option.when ?? {}).map(
      ([name, values]) => ` Only where ${code(name)} is ${values.map(code).join(" or ")}.`,
    );
    const fallback = option.default === undefined ? "" : code(String(option.default));
    return [
      code(option.name),
      kindOf(option),
      option.required ? "required" : fallback,
      option.help + conditions.join(""),
    ];
  });
  return table(["option", "value", "default", "meaning"], rows);
}

/** The tables in the docs that come from the definitions, by the name in their marker. */
export function referenceTables(): Map<string, string> {
  const named = (suffix: string, definitions: Record<string, { options: readonly Option[] }>) =>
    Object.entries(definitions).map(([name, { options }]): [string, string] => [
      name + suffix,
      optionTable(options),
    ]);
  const functions = Object.entries(functionGroups).map(([group, entries]): [string, string] => [
    group,
    table(
      ["function", "gives", "example"],
      entries.map((entry) => {
        const [call, result] = entry.example;
        return [
          code(functionSignature(entry)),
          entry.help,
          `${code(call)} is ${code(stringifyJson(result))}`,
        ];
      }),
    ),
  ]);
  const aggregates = Object.entries(aggregateFunctions).map(([name, { help }]) => [code(name), help]);
  const guarantees = (role: string, connectors: Record<string, { guarantee: string }>): [string, string] => [
    `${role} guarantees`,
    table(
      [role, "after a crash"],
      Object.entries(connectors).map(([kind, { guarantee }]) => [code(kind), guarantee]),
    ),
  ];
  return new Map([
    guarantees("source", sourceConnectors),
    guarantees("sink", sinkConnectors),
    ...named("", {
      ...nodeDefinitions,
      source: { options: recordOptions },
      envelope: { options: envelopeOptions },
      "one column type": { options: columnTypeOptions },
      "declared columns": { options: [columnsOption] },
      "one declared column": { options: oneColumn },
      "one tile": { options: tileColumns },
      deploy: { options: deployOptions },
    }),
    ...named(" source", sourceConnectors),
    ...named(" sink", sinkConnectors),
    ...functions,
    ["one aggregate", optionTable(aggregatesOption.control === "rows" ? aggregatesOption.columns : [])],
    ["aggregate functions", table(["`fn`", "gives"], aggregates)],
  ]);
}

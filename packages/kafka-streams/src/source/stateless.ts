import {
  defaultOutput,
  type FilterPlan,
  type MapPlan,
  otherwisePort,
  type PlanNode,
  type RoutePlan,
} from "@casement/topology";
import { conditionCode, negatedCode, valueCode } from "./expression.ts";
import { stringLiteral } from "./literals.ts";
import { kafkaName } from "./names.ts";
import { named, nameOf, type Writer } from "./writer.ts";

function count(node: PlanNode, port = defaultOutput): string {
  if (node.type !== "route") return `peek(app.counter(${nameOf(node)}), ${named(node, "count")})`;
  return `peek(app.counter(${nameOf(node)}, ${stringLiteral(port)}), ${named(node, `${kafkaName(port)}.count`)})`;
}

export function writeFilter(node: FilterPlan, writer: Writer): void {
  const filter = `filter((key, event) -> ${conditionCode(node.where)}, ${named(node)})`;
  writer.output(node, defaultOutput, [...writer.input(node), filter, count(node)]);
}

export function writeMap(node: MapPlan, writer: Writer): void {
  const edits = [
    ...node.set.map(({ name, value }) => `set(${stringLiteral(name)}, ${valueCode(value)})`),
    ...node.drop.map((name) => `drop(${stringLiteral(name)})`),
  ];
  const start = node.ignoreCase ? "Edit.of(event).ignoringCase()" : "Edit.of(event)";
  const edited = edits.length === 0 ? "event" : [start, ...edits, "done()"].join("\n        .");
  const call =
    node.key === null
      ? `mapValues(event -> ${edited}, ${named(node)})`
      : `map((key, event) -> ${edited}.withKey(${valueCode(node.key)}), ${named(node)})`;
  writer.output(node, defaultOutput, [...writer.input(node), call, count(node)]);
}

export function writeRoute(node: RoutePlan, writer: Writer): void {
  if (node.match === "first") writeSplit(node, writer);
  else writeFilters(node, writer);
}

function writeSplit(node: RoutePlan, writer: Writer): void {
  const branched = (port: string) => `Branched.as(${stringLiteral(kafkaName(port))})`;
  const branches = writer.declare(node, "branches", [
    ...writer.input(node),
    `split(${named(node, "")})`,
    ...node.branches.map(
      ({ port, where }) => `branch((key, event) -> ${conditionCode(where)}, ${branched(port)})`,
    ),
    `defaultBranch(${branched(otherwisePort)})`,
  ]);
  for (const port of [...node.branches.map((branch) => branch.port), otherwisePort]) {
    writer.output(node, port, [`${branches}.get(${nameOf(node, kafkaName(port))})`, count(node, port)]);
  }
}

/** The DSL's split gives a record to one branch only. */
function writeFilters(node: RoutePlan, writer: Writer): void {
  const input = writer.declare(node, "input", writer.input(node));
  const none = node.branches.map(({ where }) => negatedCode(where)).join("\n        && ") || "true";
  const tests = node.branches.map(({ port, where }) => ({ port, test: conditionCode(where) }));
  for (const { port, test } of [...tests, { port: otherwisePort, test: none }]) {
    const filter = `filter((key, event) -> ${test}, ${named(node, kafkaName(port))})`;
    writer.output(node, port, [input, filter, count(node, port)]);
  }
}

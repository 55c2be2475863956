import {
  clocksBehind,
  type DeclaredColumns,
  defaultOutput,
  type Envelope,
  type SourcePlan,
  stringifyJson,
} from "@casement/topology";
import { lambdaCode, predicateCode } from "../expressions/expression.ts";
import { durationLiteral, longLiteral, stringLiteral } from "../java/literals.ts";
import { formats } from "../writer/formats.ts";
import { lateRuleCode } from "../writer/timing.ts";
import { nameOf, type Writer } from "../writer/writer.ts";

/** Source.java has the same. */
const usualIdleAfterMs = 2000;

/** A source with another connector reads JSON from a topic too. */
export function writeSource(node: SourcePlan, writer: Writer): void {
  const kafka = node.connector.kind === "kafka" ? node.connector : null;
  const { envelope } = node;
  const stage = writer.loadStages.get(node.id);
  const source = writer.declare(node, "source", [
    `new Source(app, ${nameOf(node)})`,
    ...formats(kafka),
    envelope !== undefined && `envelope(new DebeziumReader(${schemaCode(envelope)}))`,
    kafka !== null && kafka.from !== "earliest" && `from(OffsetSpec.${offsetSpec(kafka.from)})`,
    node.columns !== undefined && `columns(${declareColumns(node, node.columns, writer)})`,
    node.key !== null && `key(${lambdaCode(node.key)})`,
    node.time !== null && `time(${lambdaCode(node.time)})`,
    node.timeUnit !== null && `timeUnit(${stringLiteral(node.timeUnit)})`,
    node.timeZone !== "UTC" && `timeZone(${stringLiteral(node.timeZone)})`,
    node.timeFormat !== null && `timeFormat(${stringLiteral(node.timeFormat)})`,
    node.year !== undefined && `year(${node.year})`,
    node.maxAheadMs !== null && `maxAhead(${durationLiteral(node.maxAheadMs)})`,
    node.idleAfterMs !== usualIdleAfterMs &&
      `idleAfter(${node.idleAfterMs === Number.MAX_SAFE_INTEGER ? "null" : durationLiteral(node.idleAfterMs)})`,
    writer.reliesOnPartitions(node) && "partitionedByKey()",
    ...clocksBehind(writer.plan, node).map(
      ({ late, where }) => `feeds(${lateRuleCode(late)}${where ? `, ${predicateCode(where)}` : ""})`,
    ),
    stage !== undefined && `loadFirst(${stage})`,
  ]);
  const records = `${source}.records(builder)`;
  const read = writer.process(node, [records], source);
  if (envelope === undefined) {
    writer.output(node, defaultOutput, read);
    return;
  }
  const args = [writer.declare(node, "edits", read), source, writer.fingerprintOf(node)];
  writer.output(node, defaultOutput, [writer.declare(node, "", [`DebeziumRows.of(${args.join(", ")})`])]);
}

/** Gives their variable. */
function declareColumns(node: SourcePlan, { list, times }: DeclaredColumns, writer: Writer): string {
  const texts = [times.timeUnit ?? "ms", times.timeZone, times.timeFormat];
  const args = [...texts.map((text) => (text === null ? "null" : stringLiteral(text))), times.year ?? "null"];
  return writer.declare(node, "columns", [
    `new Columns(${args.join(", ")})`,
    ...list.map(({ name, type }) => `add(${stringLiteral(name)}, Columns.Type.${type.toUpperCase()})`),
    node.ignoreCase && "ofCells()",
  ]);
}

function schemaCode({ assumedSchema }: Envelope): string {
  return assumedSchema === null ? "" : stringLiteral(stringifyJson(assumedSchema));
}

function offsetSpec(from: "latest" | number): string {
  return from === "latest" ? "latest()" : `forTimestamp(${longLiteral(from)})`;
}

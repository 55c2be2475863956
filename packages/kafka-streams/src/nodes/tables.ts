import { defaultOutput, type PlanNodeOf } from "@casement/topology";
import { lambdaCode, predicateCode } from "../expressions/expression.ts";
import { durationLiteral, stringLiteral } from "../java/literals.ts";
import { aggregatesCode } from "../writer/aggregates.ts";
import { count, rowByRow } from "../writer/ports.ts";
import { groupCode, writeStateful } from "../writer/stateful.ts";
import { named, type Writer } from "../writer/writer.ts";

export function writeLatest(node: PlanNodeOf<"latest">, writer: Writer): void {
  if (node.keepsAll) {
    writeStateful(node, writer, {
      className: "AllRows",
      args: [],
      calls: [groupCode({ groupBy: node.key })],
    });
    return;
  }
  writeStateful(node, writer, {
    className: "Latest",
    args: [],
    calls: [
      node.deleteWhen !== null && `deleteWhen(${predicateCode(node.deleteWhen)})`,
      node.by === "time" && "byTime()",
      node.expireAfterMs !== null && `expireAfter(${durationLiteral(node.expireAfterMs)})`,
      groupCode({ groupBy: node.key }),
    ],
  });
}

export function writeAggregate(node: PlanNodeOf<"aggregate">, writer: Writer): void {
  writeStateful(node, writer, {
    className: "Aggregation",
    args: aggregatesCode(node.aggregates),
    calls: [node.keepEmpty === true && "keepEmpty()", ...forgetting(node), groupCode(node)],
  });
}

export function writeTop(node: PlanNodeOf<"top">, writer: Writer): void {
  writeStateful(node, writer, {
    className: "Top",
    args: [String(node.n)],
    calls: [
      ...node.orderBy.flatMap(({ by, descending, nullsFirst = false }) => [
        `${descending ? "highest" : "lowest"}(${lambdaCode(by)})`,
        nullsFirst && "nullsFirst()",
      ]),
      node.ties && "withTies()",
      node.rankAs !== null && `rankAs(${stringLiteral(node.rankAs)})`,
      node.rankAs !== null && node.ignoreCase && "ignoringCase()",
      groupCode(node),
      ...forgetting(node),
    ],
  });
}

export function writeUnion(node: PlanNodeOf<"union">, writer: Writer): void {
  const [left, right] = ["left", "right"].map((side) =>
    writer.declare(node, side, [
      ...writer.input(node, side),
      rowByRow(node, side, `side(${stringLiteral(side)})`, named(node, side)),
    ]),
  );
  writer.output(node, defaultOutput, [`${left}.merge(${right}, ${named(node)})`, count(node)]);
}

export function writeChanges(node: PlanNodeOf<"changes">, writer: Writer): void {
  const describe = `mapValues(Changes::describe, ${named(node)})`;
  writer.output(node, defaultOutput, [...writer.input(node), describe, count(node)]);
}

function forgetting({ over, forgetAfterMs }: PlanNodeOf<"aggregate" | "top">): (string | false)[] {
  return [
    over === "table" && "overTable()",
    forgetAfterMs !== null && `forgetAfter(${durationLiteral(forgetAfterMs)})`,
  ];
}

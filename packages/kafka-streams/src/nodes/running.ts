import type { PlanNodeOf } from "@casement/topology";
import { durationLiteral } from "../java/literals.ts";
import { aggregatesCode } from "../writer/aggregates.ts";
import { groupCode, writeStateful } from "../writer/stateful.ts";
import { timing } from "../writer/timing.ts";
import type { Writer } from "../writer/writer.ts";

export function writeRunning(node: PlanNodeOf<"running">, writer: Writer): void {
  writeStateful(node, writer, {
    className: "Running",
    args: aggregatesCode(node.aggregates),
    calls: [
      node.rows !== null && `rows(${node.rows})`,
      node.sizeMs !== null && `size(${durationLiteral(node.sizeMs)})`,
      !node.current && "withoutCurrent()",
      node.peers === true && "withPeers()",
      node.ignoreCase && "ignoringCase()",
      groupCode(node),
      ...timing(node),
    ],
  });
}

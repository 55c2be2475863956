import { describeDuration, mayKeepState, type PlanNodeOf } from "@casement/topology";
import { durationLiteral, stringLiteral, textBlock } from "../java/literals.ts";
import { writeStateful } from "../writer/stateful.ts";
import type { Writer } from "../writer/writer.ts";

export function writeScript(node: PlanNodeOf<"script">, writer: Writer): void {
  const { code, ports, everyMs, closeAfterIdleMs, timeLimitMs } = node;
  writeStateful(node, writer, {
    className: "ScriptNode",
    args: [textBlock(code)],
    calls: [
      ports.length > 0 && `ports(${ports.map(stringLiteral).join(", ")})`,
      everyMs !== null && `every(${durationLiteral(everyMs)})`,
      `timeLimit(${durationLiteral(timeLimitMs)}, ${stringLiteral(describeDuration(timeLimitMs))})`,
      `memoryLimitMb(${node.memoryLimitMb})`,
      everyMs === null && !mayKeepState(code) && "keepsNoState()",
      closeAfterIdleMs !== null && `closeAfterIdle(${durationLiteral(closeAfterIdleMs)})`,
    ],
    namedPorts: ports,
  });
}

import type { Expression } from "@casement/topology";
import { GROUP_RECORDS } from "../../decoding/group.ts";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Operator } from "../../operator-interface/operator.ts";
import { OWN_KEY } from "../../records/scanned-record.ts";

interface CountedNode {
  readonly keyExpression: Expression | null;
  readonly compile: ExpressionCompiler;
  readonly operator: Operator;
  readonly received: number;
  readonly given: number;
}

/** A node that gets a smaller share of the records would mostly fetch state for nothing. */
const LEAST_SHARE = 0.5;

/** Shows the keys of each group that a source scans to the nodes downstream that prefetch, if they are fields or its own. */
export function prefetchFor(source: CountedNode, downstream: CountedNode[]): (group: ScannedGroup) => void {
  const targets = downstream.flatMap((node) => {
    const key = node.operator.prefetchKey ?? node.keyExpression ?? source.keyExpression;
    const field = key && node.compile.keyFieldOf(key);
    return node.operator.prefetch && (key === null || field) ? [{ node, field, receivedBefore: 0 }] : [];
  });
  const codes = new Int32Array(GROUP_RECORDS);
  let sentBefore = 0;
  return (group) => {
    const { from, count } = group;
    const { keyCodes } = group.batch;
    const sent = source.given - sentBefore;
    sentBefore += sent;
    for (const target of targets) {
      const received = target.node.received - target.receivedBefore;
      target.receivedBefore += received;
      const { node, field } = target;
      if (received <= sent * LEAST_SHARE) continue;
      if (field) for (let at = 0; at < count; at++) codes[at] = group.codeIn(group.resultAt(at, field.slot));
      else if (keyCodes) codes.set(keyCodes.subarray(from, from + count));
      else continue;
      node.operator.prefetch?.(codes, group, field?.slot ?? OWN_KEY);
    }
  };
}

import type { Expression } from "@casement/topology";
import { GROUP_RECORDS } from "../../decoding/group.ts";
import type { WantedField } from "../../decoding/places.ts";
import type { FieldGroup, GroupListener } from "../../decoding/scanner.ts";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Operator } from "../../operator-interface/operator.ts";

interface CountedNode {
  readonly keyExpression: Expression | null;
  readonly compile: ExpressionCompiler;
  readonly operator: Operator;
  readonly readers: readonly CountedNode[];
  readonly received: number;
  readonly given: number;
}

/** A node that gets a smaller share of the records would mostly fetch state for nothing. */
const LEAST_SHARE = 0.5;

/** Shows the keys of each group that a source scans to the nodes downstream that prefetch, if they are fields or its own. */
export function prefetchFor(source: CountedNode, downstream: CountedNode[]): GroupListener {
  const targets = downstream.flatMap((node) => {
    const key = node.keyExpression ?? source.keyExpression;
    const field = key && node.compile.fieldOf(key);
    return node.operator.prefetch && (key === null || field) ? [{ node, field, receivedBefore: 0 }] : [];
  });
  const codes = new Int32Array(GROUP_RECORDS);
  let sentBefore = 0;
  return (group, { keyCodes }, from) => {
    const sent = source.given - sentBefore;
    sentBefore += sent;
    for (const target of targets) {
      const received = target.node.received - target.receivedBefore;
      target.receivedBefore += received;
      const { node, field } = target;
      if (received <= sent * LEAST_SHARE) continue;
      if (field) gatherCodes(group, field, codes);
      else if (keyCodes) codes.set(keyCodes.subarray(from, from + group.length));
      else continue;
      for (const { operator } of node.readers) operator.tables?.prefetch?.(copyOf(codes), group.length);
      node.operator.prefetch?.(codes, group);
    }
  };
}

const copy = new Int32Array(GROUP_RECORDS);

function copyOf(codes: Int32Array): Int32Array {
  copy.set(codes);
  return copy;
}

function gatherCodes(group: FieldGroup, { slot, codeSlot = slot }: WantedField, codes: Int32Array): void {
  for (let at = 0; at < group.length; at++) {
    const fields = group[at];
    const code = fields?.[codeSlot] ?? fields?.[slot];
    codes[at] = typeof code === "number" ? code : 0;
  }
}

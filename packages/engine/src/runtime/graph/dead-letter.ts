import type { Plan, PlanNode } from "@casement/topology";
import { defaultInput, type JsonObject, stringifyJson } from "@casement/topology";
import type { DeadLetter, LetterContent } from "../../api/letters.ts";
import type { DropReason } from "../../api/output.ts";
import { decodeText, toBase64 } from "../../decoding/text.ts";
import { definitionOf } from "../../operators/registry.ts";
import { keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";

/** Whether an event can go into this input on its own. An old change of a table would undo the later ones. */
function takesLetters(plan: PlanNode, input: string | null): boolean {
  if (plan.type === "source") return input === defaultInput && plan.gives !== "table";
  return plan.inputs.some(({ toPort, carries }) => toPort === input && carries !== "table");
}

/** Why a node can't take back letters that it dropped at this input. */
export function letterObstacle(node: PlanNode, input: string | null, reason: DropReason): string | null {
  if (takesLetters(node, input)) return null;
  return (
    definitionOf(node).letters?.obstacle?.(node, reason) ??
    "They would change a table, where an old change could undo later ones. Mend them where they come from."
  );
}

/** The first node from `id` on where an old record would replace a newer one. */
export function firstKeepingLast({ nodes }: Plan, id: string): PlanNode | null {
  const reached = new Set(nodes.filter((node) => node.id === id));
  for (const node of reached) {
    const rules = definitionOf(node).letters;
    if (rules?.keepsLast?.(node, (from) => [...reached].some((each) => each.id === from))) return node;
    if (node.gives === "table" || rules?.keepsOrder) continue;
    for (const next of nodes) if (node.outputs.some(({ to }) => to === next.id)) reached.add(next);
  }
  return null;
}

export function deadLetterOf(
  plan: PlanNode,
  record: StreamRecord,
  { reason, details, input }: { reason: DropReason; details: JsonObject; input: string | null },
): DeadLetter {
  const { key, timestamp, origin, index, headers, bytes } = record;
  const content: LetterContent = { key, timestamp, text: "" };
  if (reason === "unreadable") content.text = String(record.value);
  else if (bytes !== null) content.text = decodeText(bytes, record.start, record.end);
  else Object.assign(content, { text: stringifyJson(record.value), isDecoded: true });

  if (plan.type === "source" && origin !== null) {
    content.key = keyText(origin.keyAt(index));
    content.timestamp = origin.timestampAt(index) >= 0 ? origin.timestampAt(index) : null;
  }
  if (headers.length > 0)
    content.headers = headers.map(({ name, value }) => ({ name, value: value && toBase64(value) }));
  const spellings = origin?.batch.spellings?.get(index);
  if (spellings) content.spellings = spellings;
  return {
    node: plan.id,
    input: takesLetters(plan, input) ? input : null,
    reason,
    details,
    key,
    timestamp,
    origin: origin?.describe(index) ?? null,
    content,
  };
}

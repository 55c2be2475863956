import type { NodeType } from "../document/topology.ts";
import { getField, type JsonObject } from "../json/json.ts";
import type { Plan } from "../plan.ts";
import { graphParts } from "./fingerprint.ts";

export interface StateChange {
  node: string;
  outcome: "kept" | "reset" | "new" | "removed";
  reason: string;
}

const stateNames: Partial<Record<NodeType, string>> = {
  source: "its position",
  window: "its windows",
  join: "its remembered records",
  script: "its store",
  sink: "its output so far",
};

/** What a redeploy does to each node that has state. */
export function compareState(deployed: Plan, next: Plan): StateChange[] {
  const stateful = (plan: Plan) =>
    new Map(plan.nodes.filter((node) => node.fingerprint).map((node) => [node.id, node]));
  const [before, after] = [stateful(deployed), stateful(next)];
  const changes = [...after.values()].map(({ id: node, type, fingerprint }): StateChange => {
    const earlier = before.get(node)?.fingerprint;
    if (!earlier || !fingerprint) return { node, outcome: "new", reason: "It is new in this version." };
    if (earlier === fingerprint) return { node, outcome: "kept", reason: `It keeps ${stateNames[type]}.` };
    return { node, outcome: "reset", reason: `This version changes ${differences(earlier, fingerprint)}.` };
  });
  for (const { id: node, type } of before.values()) {
    const reason = `It is not in this version, and loses ${stateNames[type]}.`;
    if (!after.has(node)) changes.push({ node, outcome: "removed", reason });
  }
  return changes;
}

function differences(...fingerprints: [string, string]): string {
  const [before = {}, after = {}] = fingerprints.map((text): JsonObject => JSON.parse(text));
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  // Another type or connector brings other options with it, which are no news.
  const decisive = changed.find((name) => name === "type") ?? changed.find((name) => name === "connector");
  const words = (decisive ? [decisive] : changed).map((name) =>
    String(getField(graphParts, name) ?? `its ${name}`),
  );
  return new Intl.ListFormat("en-GB").format(words);
}

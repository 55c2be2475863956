import { fileURLToPath } from "node:url";

export const earthquakesFile = fileURLToPath(new URL("../../../../data/earthquakes.jsonl", import.meta.url));

type Step = [id: string, type: string, config: object];

/** Nodes in a row, each feeding the next. */
export function chain(...steps: Step[]) {
  return {
    nodes: steps.map(([id, type, config], at) => ({ id, type, config, position: { x: at * 280, y: 0 } })),
    edges: steps.slice(1).map(([to], at) => ({ from: steps[at][0], to })),
  };
}

export const trades: Step = ["trades", "source", { connector: "generator", stream: "trades" }];
export const large: Step = ["large", "filter", { where: "qty > 0" }];
export const perMinute: Step = [
  "perMinute",
  "window",
  { kind: "tumbling", size: "1m", aggregates: [{ as: "count", fn: "count" }] },
];
export const table: Step = ["out", "sink", { connector: "table" }];

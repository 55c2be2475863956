import { fileURLToPath } from "node:url";

export const earthquakesFile = fileURLToPath(new URL("../../../../data/earthquakes.jsonl", import.meta.url));

type Step = [id: string, type: string, config: object];

/** Nodes in a row, each feeding the next. */
export function chain(...steps: Step[]) {
  return {
    nodes: steps.map(([id, type, config], at) => ({ id, type, config, position: { x: at * 280, y: 0 } })),
    edges: steps.slice(1).map(([to], at) => ({ from: steps[at]?.[0], to })),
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

/** One source that feeds chains of filter, map, window and sink, with `count` nodes in all. */
export function manyChains(count: number) {
  const steps: Step[] = [large, ["map", "map", { set: { total: "qty * price" } }], perMinute, table];
  const { nodes, edges } = chain(trades);
  for (let at = 0; at < count - 1; at++) {
    const [number, step] = [Math.floor(at / steps.length), at % steps.length];
    const [, type, config] = steps[step] ?? table;
    const position = { x: 280 * (1 + step + 5 * Math.floor(number / 10)), y: 150 * (number % 10) };
    edges.push({ from: step === 0 ? "trades" : nodes[at]?.id, to: `${type}${number}` });
    nodes.push({ id: `${type}${number}`, type, config, position });
  }
  return { nodes, edges };
}

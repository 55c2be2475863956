import { type JsonObject, type Topology, type TopologyNode, templates } from "@casement/topology";

export const WINDOW_MS = 5000;
export const GRACE_MS = 2000;
/** Long ago, so that a sped-up stream never runs into the wall clock. */
export const START_MS = Date.UTC(2020, 0, 1);
/** At the templates' own pace, a join would take an hour to fill its budget of keys that it has seen. */
const SPEED_UP = 20;

const streamingTemplates = ["trades-tumbling", "trades-hopping", "visit-sessions", "ad-funnel"];

const posted: Topology = {
  format: 1,
  name: "Posted",
  nodes: [
    { id: "in", type: "source", config: { connector: "http", key: "key", time: "time" } },
    {
      id: "counts",
      type: "window",
      config: { kind: "tumbling", size: WINDOW_MS, grace: GRACE_MS, aggregates: [{ as: "n", fn: "count" }] },
    },
    { id: "table", type: "sink", config: { connector: "table" } },
  ],
  edges: [
    { from: "in", to: "counts" },
    { from: "counts", to: "table" },
  ],
};

/** Ten: each streaming template twice, and two that are posted to. The second half repeats the first. */
export function soakTopologies(): Topology[] {
  const kinds = [
    ...templates.filter(({ id }) => streamingTemplates.includes(id)).map((each) => each.topology),
    posted,
  ];
  return [...kinds, ...kinds].map(forSoak);
}

export function windowOf({ nodes }: Topology): string {
  return nodes.find(({ type }) => type === "window")?.id ?? "";
}

export function outputOf({ name }: Topology): string {
  return `${name}.jsonl`;
}

/** Results also go to a file. What is kept for inspection is set to fill up early, so that later growth is a leak. */
function forSoak(original: Topology, index: number): Topology {
  const name = `soak-${index}`;
  const changes = ({ type, config }: TopologyNode): JsonObject => {
    if (config.connector === "generator") {
      const speed = SPEED_UP * Number(config.speed ?? 1);
      return { seed: index + 1, start: new Date(START_MS).toISOString(), speed };
    }
    if (config.connector === "table") return { keep: 100 };
    return type === "window" ? { retention: "1m" } : {};
  };
  const path = outputOf({ ...original, name });
  return {
    ...original,
    name,
    nodes: [
      ...original.nodes.map((node) => ({ ...node, config: { ...node.config, ...changes(node) } })),
      { id: "file", type: "sink", config: { connector: "file", path } },
    ],
    edges: [...original.edges, { from: windowOf(original), to: "file" }],
  };
}

/** Another version with the same results: a filter that passes everything stands in front of the window. */
export function withFilter(topology: Topology): Topology {
  const window = windowOf(topology);
  return {
    ...topology,
    nodes: [...topology.nodes, { id: "pass", type: "filter", config: { where: "$time >= 0" } }],
    edges: [
      ...topology.edges.map((edge) => (edge.to === window ? { ...edge, to: "pass" } : edge)),
      { from: "pass", to: window },
    ],
  };
}

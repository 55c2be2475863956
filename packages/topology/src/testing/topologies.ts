import { checkTopology } from "../index.ts";

export const node = (id, type, config = {}) => ({ id, type, config });

export const source = (config = {}, id = "in") =>
  node(id, "source", { connector: "file", path: `${id}.jsonl`, key: "k", time: "t", ...config });

export const topic = (config = {}, id = "in") =>
  node(id, "source", { connector: "kafka", topic: id, ...config });

export const window = (config = {}, id = "w") =>
  node(id, "window", { kind: "tumbling", size: "10s", aggregates: [{ as: "n", fn: "count" }], ...config });

export const sink = (config = { connector: "table" }, id = "out") => node(id, "sink", config);

/** Edges are written "a>b", or with ports "a.dropped>b.left". */
export function graph(nodes, ...edges) {
  const parse = (text) => {
    const [[from, fromPort], [to, toPort]] = text.split(">").map((end) => end.split("."));
    return { from, to, ...(fromPort && { fromPort }), ...(toPort && { toPort }) };
  };
  return { format: 1, name: "Test", nodes, edges: edges.map(parse) };
}

export function chain(...nodes) {
  return graph(nodes, ...nodes.slice(1).map(({ id }, index) => `${nodes[index].id}>${id}`));
}

/** The sources `l` and `r` into the join `j`, and then through `after`. */
export function joined(config, { left = source({}, "l"), right = source({}, "r"), after = [sink()] } = {}) {
  const rest = chain(node("j", "join", config), ...after);
  const { edges } = graph([], "l>j.left", "r>j.right");
  return { ...rest, nodes: [left, right, ...rest.nodes], edges: [...edges, ...rest.edges] };
}

export function planOf(topology) {
  const { plan, problems } = checkTopology(topology);
  if (plan === null) throw new Error(JSON.stringify(problems));
  return plan;
}

export const planNode = (topology, id) => planOf(topology).nodes.find((candidate) => candidate.id === id);

/** Each problem as "severity code node field". */
export function problemsOf(topology, options = {}) {
  return checkTopology(topology, options).problems.map(({ severity, code, node, field }) =>
    [severity, code, node, field].filter(Boolean).join(" "),
  );
}

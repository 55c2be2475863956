// What may be shown of a topology's URLs and parameters. A URL may hold a token, and so may a parameter that goes into it.

import {
  asTopology,
  type Component,
  escapePlaceholders,
  type Json,
  originOnly,
  type ParameterValues,
  parametersUsedBy,
  parseHttpUrl,
  resolveTopology,
  type Topology,
} from "@casement/topology";

const HIDDEN = "…";

/** A status shows the values several times a second. */
const known = new WeakMap<Topology, Topology>();

/** Each URL is cut to its origin, and a parameter that only URLs use is hidden. */
export function withoutSecrets(topology: Topology): Topology {
  const shown = known.get(topology) ?? hideSecrets(withComponentsHidden(topology));
  known.set(topology, shown);
  return shown;
}

export function componentWithoutSecrets(component: Component): Component {
  const { nodes, parameters = {} } = hideSecrets(asTopology(component));
  return { ...component, nodes, parameters };
}

function withComponentsHidden(topology: Topology): Topology {
  if (!topology.components) return topology;
  const shown = Object.entries(topology.components).map(([key, each]) => [
    key,
    componentWithoutSecrets(each),
  ]);
  return { ...topology, components: Object.fromEntries(shown) };
}

function hideSecrets(topology: Topology): Topology {
  const { parameters } = topology;
  const resolved = resolveTopology(topology).nodes;
  const nodes = topology.nodes.map((node, index) => {
    const options = Object.entries(node.config).map(([name, written]) => {
      const value = resolved[index]?.config[name] ?? null;
      if (!isUrl(name, value)) return [name, written];
      const origin = originOnly(typeof value === "string" ? value : "");
      return [name, parameters ? escapePlaceholders(origin) : origin];
    });
    return { ...node, config: Object.fromEntries(options) };
  });
  if (parameters === undefined) return { ...topology, nodes };

  const [used, stillUsed] = [parametersUsedBy(topology.nodes), parametersUsedBy(nodes)];
  const shown: ParameterValues = Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => {
      if (isUrl("", value)) return [name, originOnly(String(value))];
      return [name, used.has(name) && !stillUsed.has(name) ? HIDDEN : value];
    }),
  );
  return { ...topology, parameters: shown, nodes };
}

/** A draft may have a misspelt URL, one under a misspelt option, or that of a database in place of a connection's name. */
export function isUrl(option: string, value: Json): boolean {
  if (typeof value !== "string") return value !== null && option === "url";
  return option === "url" || parseHttpUrl(value) !== null || /^\s*(jdbc:)?postgres(ql)?:\/\//.test(value);
}

import { parametersVariable } from "../expressions/syntax/parameters.ts";
import { definitionOf } from "../nodes/index.ts";
import { show } from "../options/check-value.ts";
import {
  escapePlaceholders,
  fillIn,
  mapTexts,
  placeholderFor,
  referencesIn,
  type WrittenText,
} from "../options/parameters.ts";
import { type Problem, reportTo } from "../problems/problem.ts";
import type { Json, JsonObject } from "../values/json/json.ts";
import { limits } from "../values/limits.ts";
import {
  asParameterType,
  type ParameterType,
  type ParameterValue,
  type ParameterValues,
  parameterNamed,
  parameterText,
  parameterType,
  replaceReferences,
  unknownParameter,
} from "../values/parameters.ts";
import { quote } from "../values/suggest.ts";
import { withValuesRenamed } from "./names.ts";
import type { Topology, TopologyNode } from "./topology.ts";

export function textsOf(node: TopologyNode): WrittenText[] {
  const texts: WrittenText[] = [];
  withTexts(node, (written) => {
    texts.push(written);
    return written.text;
  });
  return texts;
}

export function withTexts(node: TopologyNode, replace: (written: WrittenText) => Json): TopologyNode {
  const config = mapTexts(definitionOf(node).options, node.config, replace);
  return config === node.config ? node : { ...node, config };
}

/** The names that these nodes use, whether there are such parameters or not. */
export function parametersUsedBy(nodes: readonly TopologyNode[]): Set<string> {
  return new Set(namesIn(nodes));
}

function namesIn(nodes: readonly TopologyNode[]): string[] {
  return nodes.flatMap(textsOf).flatMap((written) => referencesIn(written).map(({ name }) => name));
}

/** A long value that is named many times would make a small document a huge one. */
export function parametersFit({ nodes, parameters }: Topology): boolean {
  if (parameters === undefined) return true;
  const lengths = new Map(
    Object.entries(parameters).map(([name, value]) => [name, parameterText(value).length]),
  );
  return namesIn(nodes).reduce((sum, name) => sum + (lengths.get(name) ?? 0), 0) <= limits.parametersLength;
}

/** The editor resolves its draft on each keystroke, and keeps what it knows of a node by the node's config. */
const resolvedConfigs = new WeakMap<JsonObject, { parameters: ParameterValues; config: JsonObject }>();

/**
 * A topology with no parameters that does the same, as it has their values written out. It is for whatever reads
 * options without a plan. The topology may be a draft with errors.
 */
export function resolveTopology(topology: Topology): Topology {
  const { parameters, ...plain } = topology;
  if (parameters === undefined) return topology;
  if (!parametersFit(topology)) return plain;
  const nodes = topology.nodes.map((node) => {
    const known = resolvedConfigs.get(node.config);
    const { config } =
      known?.parameters === parameters ? known : withTexts(node, (written) => fillIn(written, parameters));
    resolvedConfigs.set(node.config, { parameters, config });
    return config === node.config ? node : { ...node, config };
  });
  return { ...plain, nodes };
}

const wanted: Record<ParameterType, { what: string; remedy: string }> = {
  text: { what: `text of up to ${limits.optionLength} characters`, remedy: "Give one such text." },
  number: { what: "a number", remedy: "Write it as in 10 or 0.25." },
  boolean: { what: "true or false", remedy: "Write one of the two." },
};

/** Gives each value the type of its default. Those that can't be used are left out, and each has a problem. */
export function readOverrides(
  { parameters }: Pick<Topology, "parameters">,
  given: Readonly<JsonObject>,
): { overrides: ParameterValues; problems: Problem[] } {
  const problems: Problem[] = [];
  const report = reportTo(problems);
  const overrides: Record<string, ParameterValue> = {};
  for (const [name, value] of Object.entries(given)) {
    if (problems.length >= limits.problemsOfOneKind) break;
    const field = `parameters.${name.slice(0, limits.idLength)}`;
    const fallback = parameterNamed(parameters, name);
    if (fallback === undefined) {
      const { message, remedy } = unknownParameter(name, parameters);
      report({ code: "unknown-parameter", field, message, remedy });
      continue;
    }
    const typed = asParameterType(parameterType(fallback), value);
    const { what, remedy } = wanted[parameterType(fallback)];
    if (typed !== undefined) overrides[name] = typed;
    else {
      const message = `The parameter ${quote(name)} takes ${what}, and ${show(value)} is not that.`;
      report({ code: "bad-parameter", field, message, remedy });
    }
  }
  return { overrides, problems };
}

/** The topology with these values in place of their defaults. They are those of `readOverrides`. */
export function withOverrides(topology: Topology, overrides: ParameterValues = {}): Topology {
  if (Object.keys(overrides).length === 0) return topology;
  return { ...topology, parameters: { ...topology.parameters, ...overrides } };
}

/** How a text of this syntax names a parameter. */
export function referenceTo(name: string, syntax: WrittenText["syntax"]): string {
  return syntax === "expression" ? `${parametersVariable}.${name}` : placeholderFor(name);
}

/** The node with its parameters under new names, which `names` has by the old ones. */
export function withReferences(node: TopologyNode, names: ReadonlyMap<string, string>): TopologyNode {
  return withTexts(node, (written) =>
    replaceReferences(written.text, referencesIn(written), ({ name }) =>
      referenceTo(names.get(name) ?? name, written.syntax),
    ),
  );
}

/** A topology that does the same and can take parameters, as any `${` that was plain text is escaped. */
export function withPlaceholdersOn(topology: Topology): Topology {
  if (topology.parameters) return topology;
  const escaped = ({ text, syntax }: WrittenText) =>
    syntax === "template" ? escapePlaceholders(text) : text;
  return { ...topology, parameters: {}, nodes: topology.nodes.map((node) => withTexts(node, escaped)) };
}

/** Renames a parameter, and all that names it. */
export function withParameterRenamed(topology: Topology, before: string, after: string): Topology {
  const names = new Map([[before, after]]);
  const uses = topology.uses?.map((use) => ({
    ...use,
    parameters: withValuesRenamed(use.parameters, names),
  }));
  const entries = Object.entries(topology.parameters ?? {});
  return {
    ...topology,
    parameters: Object.fromEntries(entries.map(([name, value]) => [name === before ? after : name, value])),
    nodes: topology.nodes.map((node) => withReferences(node, names)),
    ...(uses && { uses }),
  };
}

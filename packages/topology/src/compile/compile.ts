import { checkEdges, reportCycle } from "../analysis/graph/edges.ts";
import { traceFieldUse } from "../analysis/graph/field-use.ts";
import { Graph } from "../analysis/graph/graph.ts";
import { markKinds } from "../analysis/graph/kinds.ts";
import { nodesIgnoringCase } from "../analysis/graph/letter-case.ts";
import { traceLineage } from "../analysis/graph/lineage.ts";
import { markTableEdges } from "../analysis/graph/table-edges.ts";
import { checkUses } from "../components/check.ts";
import { inputKind, type Placement } from "../definitions/placement.ts";
import { deployOptions } from "../model/deploy-options.ts";
import { parametersFit, withTexts } from "../model/parameters.ts";
import type { Plan, PlanNode } from "../model/plan.ts";
import {
  type DeploySettings,
  defaultDeploySettings,
  type Topology,
  type TopologyNode,
} from "../model/topology.ts";
import { definitionOf } from "../nodes/index.ts";
import { checkOptions } from "../options/check.ts";
import { fillIn } from "../options/parameters.ts";
import { OptionValues } from "../options/values.ts";
import { writtenExpressions } from "../options/written-expressions.ts";
import { isError, type Problem, reportTo } from "../problems/problem.ts";
import { limits } from "../values/limits.ts";
import type { ParameterValues } from "../values/parameters.ts";
import { checkDestinations } from "./validation/destinations.ts";
import { checkKafkaStreams } from "./validation/kafka-streams.ts";
import { checkForgottenRows, checkKinds, checkRowExpressions } from "./validation/kinds.ts";
import { checkLostKeys } from "./validation/lost-keys.ts";
import { checkNodes } from "./validation/nodes.ts";
import { checkOutdatedTiles } from "./validation/outdated-tiles.ts";
import { checkUnusedParameters, withPlaceholderProblems } from "./validation/parameters.ts";
import { applyRange } from "./validation/range.ts";
import { checkTiming } from "./validation/timing.ts";
import { checkWiring } from "./validation/wiring.ts";
import { addFingerprints } from "./versions/fingerprint.ts";

export interface CheckOptions {
  /**
   * A deployment on Kafka Streams has only topics. Under `casement run` it reads files and prints tables, and in an
   * export, topics take the place of other connectors.
   */
  purpose?: "deploy" | "run" | "export";
}

/** Adds a topology's problems to `problems`, and gives its plan unless one of them is an error. */
export function compileTopology(topology: Topology, problems: Problem[], options: CheckOptions): Plan | null {
  if (!expressionsFit(topology, problems)) return null;
  if (!parametersFit(topology)) {
    const message = `With each use counted, the parameters' values are longer than the limit of ${limits.parametersLength} characters.`;
    reportTo(problems)({ code: "limit", field: "parameters", message, remedy: "Shorten the longest." });
    return null;
  }
  const found: Problem[] = [];
  const plan = compileFilled(withTemplatesFilled(topology), found, options);
  for (const problem of withPlaceholderProblems(topology, found)) problems.push(problem);
  // Under `casement run`, a file may have taken the place of the source that uses one.
  if (options.purpose !== "run") {
    checkUnusedParameters(topology, problems);
    checkUses(topology, problems);
  }
  return problems.some(isError) ? null : plan;
}

/** Expressions stay as they were written, so that problems and fixes fit their text. */
function withTemplatesFilled(topology: Topology): Topology {
  const { parameters } = topology;
  if (parameters === undefined) return topology;
  const nodes = topology.nodes.map((node) =>
    withTexts(node, (written) =>
      written.syntax === "template" ? fillIn(written, parameters) : written.text,
    ),
  );
  return { ...topology, nodes };
}

function compileFilled(topology: Topology, problems: Problem[], options: CheckOptions): Plan | null {
  const edges = checkEdges(topology, problems);
  const graph = new Graph(edges);
  const sourcesFirst = topology.nodes.toSorted(
    (a, b) => Number(b.type === "source") - Number(a.type === "source"),
  );
  const sorted = new Set(graph.sort(sourcesFirst));
  const unsorted = topology.nodes.filter((node) => !sorted.has(node));
  reportCycle(graph, new Set(unsorted.map(({ id }) => id)), problems);

  // The checks across nodes go on with those that are sound, so that one mistake doesn't hide the next.
  const rows = nodesIgnoringCase(sorted, graph);
  const kinds = markKinds([...sorted, ...unsorted], graph);
  const nodes = [...sorted, ...unsorted].flatMap((node) => {
    const place = { ignoreCase: rows.has(node.id), gives: kinds.get(node.id) ?? "events" };
    return readNode(node, graph, place, topology.parameters ?? {}, problems) ?? [];
  });
  const plan: Plan = { name: topology.name, deploy: readDeploy(topology, problems), nodes, edges };
  const lineageOf = traceLineage(nodes);
  checkWiring(topology, graph, [...sorted], problems);
  checkKinds(topology, graph, problems);
  checkRowExpressions(plan, problems);
  checkForgottenRows(plan, problems);
  checkTiming(plan, lineageOf, problems);
  checkNodes(topology, plan, lineageOf, problems);
  checkDestinations(plan, problems);
  checkLostKeys(plan, problems);
  if (topology.range) applyRange(topology.range, plan, problems);
  if (plan.deploy.engine === "kafka-streams") checkKafkaStreams(plan, options.purpose ?? "deploy", problems);
  if (problems.some(isError)) return null;

  checkOutdatedTiles(topology, plan, problems);
  markTableEdges(nodes);
  traceFieldUse(nodes);
  addFingerprints(nodes, lineageOf);
  return plan;
}

function expressionsFit({ nodes }: Topology, problems: Problem[]): boolean {
  const written = nodes.flatMap((node) => writtenExpressions(definitionOf(node).options, node.config));
  if (written.reduce((length, { text }) => length + text.length, 0) <= limits.expressionsLength) return true;
  const message = `Together, the expressions are longer than the limit of ${limits.expressionsLength} characters.`;
  reportTo(problems)({
    code: "limit",
    message,
    remedy: "Keep long lists in a file, and join with it as a table.",
  });
  return false;
}

function readNode(
  node: TopologyNode,
  graph: Graph,
  { ignoreCase, gives }: Pick<Placement, "ignoreCase" | "gives">,
  parameters: ParameterValues,
  problems: Problem[],
): PlanNode | null {
  const { options, read } = definitionOf(node);
  const report = reportTo(problems, node.id);
  const before = problems.length;
  if (before >= limits.problems && problems.some(isError)) return null;
  checkOptions(options, node.config, report, "", parameters);
  if (problems.length > before) return null;
  const inputs = graph.inputs(node.id);
  return {
    ...read(new OptionValues(options, node.config, ignoreCase, parameters), report, (port) =>
      inputKind({ inputs }, port),
    ),
    id: node.id,
    ...(node.renamedFrom !== undefined && { renamedFrom: node.renamedFrom }),
    label: node.label || node.id,
    inputs,
    gives,
    outputs: graph.outputs(node.id),
    ignoreCase,
    fingerprint: null,
    reads: { fields: [], whole: false },
  };
}

function readDeploy({ deploy = {} }: Topology, problems: Problem[]): DeploySettings {
  checkOptions(deployOptions, deploy, reportTo(problems), "deploy.");
  const set = Object.entries(deploy).filter(([, value]) => value !== null && value !== undefined);
  return { ...defaultDeploySettings, ...Object.fromEntries(set) };
}

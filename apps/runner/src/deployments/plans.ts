import {
  canonicalJson,
  checkTopology,
  defaultDeploySettings,
  formatProblem,
  isError,
  type Plan,
  type Topology,
} from "@casement/topology";
import { Refusal } from "../store/refusal.ts";

/** The plan of a topology that must have no errors. */
export function planOf(topology: Topology): Plan {
  const { plan, problems } = checkTopology(topology);
  if (plan === null) throw new Refusal("BAD_REQUEST", problems.filter(isError).map(formatProblem).join("\n"));
  return plan;
}

/** Equal for two topologies that differ only in names, labels and layout. */
export function behaviourOf({ nodes, edges, deploy }: Topology): string {
  return canonicalJson({
    nodes: nodes.map(({ id, type, config }) => ({ id, type, config })),
    edges,
    deploy: { ...defaultDeploySettings, ...deploy },
  });
}

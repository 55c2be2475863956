import { canonicalJson, nodesOfType, stringifyJson, type Topology } from "@casement/topology";
import { outputOf } from "../../connectors/registry.ts";
import { behaviourOf, checked } from "./plans.ts";

/** What tells that two topologies do the same job. */
export interface Traits {
  behaviour: string;
  /** Each source's id, and each one's settings. */
  sources: string[];
  /** Where it writes. Null if it only shows its results. */
  outputs: string | null;
}

export function traitsOfTopology(topology: Topology): Traits {
  const { plan } = checked(topology);
  const sources = plan ? nodesOfType(plan, "source") : [];
  const outputs = (plan ? nodesOfType(plan, "sink") : []).map(outputOf).flatMap((output) => {
    if (output.to === "display") return [];
    return output.to === "file" ? output.path : output.key;
  });
  return {
    behaviour: behaviourOf(topology),
    sources: sources.flatMap(({ id, connector }) => [id, stringifyJson(connector)]),
    outputs: outputs.length > 0 ? canonicalJson(outputs.sort()) : null,
  };
}

/** Both write to the same places, and both read one input. Sources that only have the same id don't count. */
export function sendTheSame(a: Topology, b: Topology): boolean {
  const { outputs } = traitsOfTopology(a);
  if (outputs === null || outputs !== traitsOfTopology(b).outputs) return false;
  return inputsOf(a).some((input) => inputsOf(b).includes(input));
}

function inputsOf(topology: Topology): string[] {
  const { plan } = checked(topology);
  return (plan ? nodesOfType(plan, "source") : []).map(({ connector }) => stringifyJson(connector));
}

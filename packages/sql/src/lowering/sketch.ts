import {
  defaultOutput,
  isUsableId,
  type JsonObject,
  limits,
  type NodeType,
  type TopologyEdge,
  type TopologyNode,
} from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import { claim } from "../plan/relations.ts";

export interface SketchNode {
  /** The wish for its id. */
  name: string;
  /** Its name is one of the query's own, which goes before those that are made up. */
  isNamed?: boolean;
  type: NodeType;
  config: JsonObject;
  inputs: { from: Outlet; port?: string }[];
  /** Of the clauses that it came from. */
  locations: number[];
  /** Of single options, by name. */
  optionLocations?: Map<string, number>;
  /** All that it does is to add this field. */
  onlyAdds?: string;
}

/** A new node, or a port of one that is there already. */
export type Outlet = SketchNode | { id: string; port?: string };

const MAX_NAME_LENGTH = 80;

function idFor(name: string): string {
  const id = name.slice(0, MAX_NAME_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, "_");
  return isUsableId(id) ? id : `${id.trim()}_`;
}

/** The nodes so far. They get their ids last, as a view gives its name to the node that ends it. */
export class Sketch {
  readonly nodes: SketchNode[] = [];

  add(node: SketchNode): SketchNode {
    if (this.nodes.push(node) <= limits.nodes) return node;
    const cause = `The drawing has more nodes than the limit of ${limits.nodes}.`;
    throw new Refusal(node.locations[0] ?? 0, cause, "Split the SQL into several topologies.");
  }

  /** Takes out each node that only adds a field which no other node names. */
  dropIdle(): void {
    const isNamed = (field: string) =>
      this.nodes.some(({ onlyAdds, config }) => !onlyAdds && JSON.stringify(config).includes(field));
    for (const idle of this.nodes.filter(({ onlyAdds }) => onlyAdds && !isNamed(onlyAdds))) {
      this.nodes.splice(this.nodes.indexOf(idle), 1);
      for (const node of this.nodes)
        node.inputs = node.inputs.flatMap((input) =>
          input.from === idle ? idle.inputs.map(({ from }) => ({ ...input, from })) : input,
        );
    }
  }

  finish(takenIds: string[]): { nodes: Map<TopologyNode, SketchNode>; edges: TopologyEdge[] } {
    const taken = new Set(takenIds);
    // Commands name sources and sinks, so those choose first.
    const rank = ({ type, isNamed }: SketchNode) =>
      type === "source" || type === "sink" ? 0 : isNamed ? 1 : 2;
    const namedFirst = this.nodes.toSorted((a, b) => rank(a) - rank(b));
    const ids = new Map(namedFirst.map((node) => [node, claim(idFor(node.name), taken)]));
    const idOf = (outlet: Outlet) => ("id" in outlet ? outlet.id : (ids.get(outlet) ?? outlet.name));
    const edges = this.nodes.flatMap((node) =>
      node.inputs.map(({ from, port }) => ({
        from: idOf(from),
        ...("id" in from && from.port && from.port !== defaultOutput && { fromPort: from.port }),
        to: idOf(node),
        ...(port && { toPort: port }),
      })),
    );
    const nodes = new Map(
      this.nodes.map((node) => [{ id: idOf(node), type: node.type, config: node.config }, node]),
    );
    return { nodes, edges };
  }
}

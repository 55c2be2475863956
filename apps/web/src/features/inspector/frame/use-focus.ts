import { defaultOutput, hasTiles, membersOf, type TopologyNode } from "@casement/topology";
import { useState } from "react";
import { useEditor } from "../../../model/context.ts";
import { findUse } from "../../../model/document/items.ts";
import { findNode } from "../../../model/document/lookup.ts";
import { selectedEdge, selectedNode } from "../../../model/editor/store.ts";
import type { NodeViews } from "../../../shared/nodes/node-view.ts";
import { useNodeViews } from "../../../shared/nodes/node-view.ts";

/** What the inspector shows: a node, or the port of it that a selected edge leaves. */
export interface Focus {
  node: TopologyNode | null;
  port: string | null;
  /** The tab that was last chosen on this node, or else its board if one was set up. */
  tab: string | undefined;
  showTab(tab: string): void;
}

/** Follows the selection, and stays when that is cleared. At first it shows the node with most to see. */
export function useFocus(): Focus {
  const nodeViews = useNodeViews();
  const edge = useEditor(selectedEdge);
  const selectedId =
    useEditor((state) => {
      const use = findUse(
        state.topology,
        state.selection.nodes.length === 1 ? (state.selection.nodes[0] ?? "") : "",
      );
      return (use ? firstToInspect(nodeViews, membersOf(state.topology, use)) : selectedNode(state))?.id;
    }) ?? edge?.from;
  const [lastId, setLastId] = useState(selectedId);
  const [tabs, setTabs] = useState<ReadonlyMap<string | undefined, string>>(new Map());
  if (selectedId !== undefined && selectedId !== lastId) setLastId(selectedId);

  const id = selectedId ?? lastId;
  const node = useEditor(
    ({ topology }) =>
      (id !== undefined && findNode(topology, id)) || firstToInspect(nodeViews, topology.nodes),
  );
  return {
    node,
    port: edge ? (edge.fromPort ?? defaultOutput) : null,
    tab: tabs.get(node?.id) ?? (node && hasTiles(node) ? "board" : undefined),
    showTab: (tab) => setTabs(new Map(tabs).set(node?.id, tab)),
  };
}

function firstToInspect(nodeViews: NodeViews, nodes: TopologyNode[]): TopologyNode | null {
  const priorityOf = (node: TopologyNode): number =>
    hasTiles(node) ? Number.POSITIVE_INFINITY : nodeViews[node.type].inspector.priority;
  return nodes.reduce<TopologyNode | null>(
    (best, node) => (best && priorityOf(best) >= priorityOf(node) ? best : node),
    null,
  );
}

import { ArrowRightToLine } from "lucide-react";
import { tableView } from "../features/inspector/tables/views.tsx";
import { TaskNote } from "../features/inspector/tasks/task-note.tsx";
import type { NodeView } from "../shared/nodes/node-view.ts";
import { noFormExtras, rowCount } from "./common.ts";
import { chosenConnector, sinkViews } from "./connectors/index.ts";

export const sinkView: NodeView<"sink"> = {
  icon: { glyph: ArrowRightToLine, turned: false },
  thumbnail: { highlighted: false, path: () => null },
  card: {
    counts: (metrics) =>
      [{ count: metrics.out, noun: "written" }, rowCount(metrics)].filter((count) => count !== null),
    note: (node) => <TaskNote id={node.id} />,
  },
  form: { ...noFormExtras, underOption: (slot) => chosenConnector(sinkViews, slot.node)?.underOption(slot) },
  inspector: {
    priority: 10,
    draftViews: () => [],
    views(node) {
      const { views, laterViews } = sinkViews[node.connector.kind];
      const first = node.gives === "table" ? [tableView(node, [], { canDownload: true })] : views(node);
      return [...first, ...laterViews(node)];
    },
    liveViews: (node, status, shared) => [
      ...sinkViews[node.connector.kind].liveViews(node, status),
      ...shared,
    ],
    whySections: (_node, common) => common,
    heldBack: () => null,
  },
};

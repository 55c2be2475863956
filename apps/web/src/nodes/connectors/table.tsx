import { boardView } from "../../features/inspector/board/board-panel.tsx";
import { RowsPanel } from "../../features/inspector/results/rows-panel.tsx";
import type { SinkConnectorView } from "./connector-view.ts";

export const tableSinkView: SinkConnectorView = {
  underOption: () => null,
  views: (node) => [{ id: "rows", label: "Rows", content: <RowsPanel node={node.id} /> }],
  laterViews: (node) => [boardView(node)],
  liveViews: () => [],
};

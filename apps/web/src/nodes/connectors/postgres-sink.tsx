import { TableColumns } from "../../features/editor/controls/table-lookups.tsx";
import { recordsView } from "../../features/inspector/results/records-panel.tsx";
import type { SinkConnectorView } from "./connector-view.ts";

export const postgresSinkView: SinkConnectorView = {
  underOption: ({ node, option }) => option === "table" && <TableColumns node={node} />,
  views: (node) => [recordsView(node, [])],
  laterViews: () => [],
  liveViews: () => [],
};

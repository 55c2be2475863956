import { MoveUrl } from "../../features/connections/move-url.tsx";
import { PostedBody } from "../../features/editor/controls/posted-body.tsx";
import { HttpAddress } from "../../features/editor/source/http-address.tsx";
import { recordsView } from "../../features/inspector/results/records-panel.tsx";
import { TasksPanel } from "../../features/inspector/tasks/tasks-panel.tsx";
import type { SinkConnectorView, SourceConnectorView } from "./connector-view.ts";

export const httpSourceView: SourceConnectorView = {
  underOption: () => null,
  beforeMoreOptions: (node) => <HttpAddress node={node} />,
};

export const httpSinkView: SinkConnectorView = {
  underOption: ({ node, option }) =>
    option === "url" ? <MoveUrl node={node} /> : option === "message" && <PostedBody node={node} />,
  views: (node) => [recordsView(node, [])],
  laterViews: () => [],
  liveViews: (node, status) => {
    const tasks = Object.hasOwn(status.tasks, node.id) && status.tasks[node.id];
    if (!tasks) return [];
    return [
      { id: "tasks", label: "Tasks", content: <TasksPanel id={status.id} node={node.id} tasks={tasks} /> },
    ];
  },
};

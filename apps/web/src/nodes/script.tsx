import { defaultOutput, droppedPort } from "@casement/topology";
import { Braces } from "lucide-react";
import { recordsView } from "../features/inspector/results/records-panel.tsx";
import { LogsPanel } from "../features/inspector/script/logs-panel.tsx";
import { StorePanel, TimersPanel } from "../features/inspector/script/state-panels.tsx";
import type { NodeView } from "../shared/nodes/node-view.ts";
import { inAndOut, noFormExtras } from "./common.ts";

export const scriptView: NodeView<"script"> = {
  icon: { glyph: Braces, turned: false },
  thumbnail: { highlighted: true, path: () => null },
  card: { counts: inAndOut, note: () => null },
  form: noFormExtras,
  inspector: {
    priority: 20,
    draftViews: () => [],
    views: (node) => [
      recordsView(node, [defaultOutput, ...node.ports, droppedPort]),
      { id: "logs", label: "Logs", content: <LogsPanel node={node.id} /> },
      { id: "store", label: "Store", content: <StorePanel node={node.id} /> },
      { id: "timers", label: "Timers", content: <TimersPanel node={node} /> },
    ],
    liveViews: (_node, _status, shared) => shared,
    whySections: (_node, common) => common,
    heldBack: () => null,
  },
};

import { Rows3 } from "lucide-react";
import { outputView } from "../features/inspector/tables/views.tsx";
import type { NodeView } from "../shared/nodes/node-view.ts";
import { inAndOut, noFormExtras } from "./common.ts";

export const unionView: NodeView<"union"> = {
  icon: { glyph: Rows3, turned: false },
  thumbnail: { highlighted: false, path: () => null },
  card: { counts: inAndOut, note: () => null },
  form: noFormExtras,
  inspector: {
    priority: 0,
    draftViews: () => [],
    views: (node) => [outputView(node)],
    liveViews: (_node, _status, shared) => shared,
    whySections: (_node, common) => common,
    heldBack: () => null,
  },
};

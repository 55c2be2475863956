import { filtersLeft } from "@casement/topology";
import { Merge } from "lucide-react";
import { waitingView } from "../features/inspector/events/waiting-panel.tsx";
import { outputView } from "../features/inspector/tables/views.tsx";
import { ClockSection } from "../features/inspector/why/clock-section.tsx";
import { JoinPanel } from "../features/inspector/why/join-panel.tsx";
import type { NodeView } from "../shared/nodes/node-view.ts";
import { inAndOut, noFormExtras } from "./common.ts";

export const joinView: NodeView<"join"> = {
  icon: { glyph: Merge, turned: true },
  thumbnail: { highlighted: true, path: () => null },
  card: { counts: inAndOut, note: () => null },
  form: noFormExtras,
  inspector: {
    priority: 30,
    draftViews: () => [],
    views(node) {
      const matches = { id: "join", label: "Matches", content: <JoinPanel node={node.id} /> };
      if (node.gives === "table") return [outputView(node), matches];
      return [matches, outputView(node), ...(node.with === "table-as-of" ? [waitingView(node)] : [])];
    },
    liveViews: (_node, _status, shared) => shared,
    whySections: (node, common) => (
      <>
        {common}
        {node.with === "stream" && <ClockSection node={node.id} next="The oldest waiting record gives up" />}
        {node.with === "table-as-of" && <ClockSection node={node.id} next="The next left record is joined" />}
      </>
    ),
    heldBack: (node, metrics) =>
      (node.kind === "inner" || filtersLeft(node)) && node.with !== "table-as-of"
        ? null
        : { count: metrics.waiting ?? 0, noun: "waiting record" },
  },
};

import type { NodeType } from "@casement/topology";
import { Boxes } from "lucide-react";
import type { ReactNode } from "react";
import { useNodeViews } from "./node-view.ts";
import "./node-icon.css";

export function ComponentIcon(): ReactNode {
  return (
    <span className="node-icon">
      <Boxes aria-hidden />
    </span>
  );
}

export function NodeIcon({ type }: { type: NodeType }): ReactNode {
  const { glyph: Glyph, turned } = useNodeViews()[type].icon;
  return (
    <span className="node-icon" data-turned={turned}>
      <Glyph aria-hidden />
    </span>
  );
}

import type { TopologyChange } from "@casement/topology";
import type { ReactNode } from "react";
import { Badge, type Tone } from "../../widgets/index.ts";
import "./change-list.css";

const kinds: Record<TopologyChange["kind"], { label: string; tone: Tone }> = {
  added: { label: "Added", tone: "good" },
  removed: { label: "Removed", tone: "error" },
  changed: { label: "Changed", tone: "warning" },
};

export function ChangeList({ changes }: { changes: TopologyChange[] }): ReactNode {
  return (
    <ul className="topology-changes">
      {changes.map(({ kind, node, edge, field, description }) => (
        <li key={[kind, node, edge, field].join("\n")}>
          <Badge tone={kinds[kind].tone}>{kinds[kind].label}</Badge>
          <p>{description}</p>
        </li>
      ))}
    </ul>
  );
}

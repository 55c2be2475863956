import type { ReactNode } from "react";
import { useSession } from "../../../api/index.ts";
import { boardPath } from "../../../shared/paths.ts";
import { CopyBox, Dialog, Notice } from "../../../widgets/index.ts";

export function ShareDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const needsSignIn = useSession((session) => session?.needsSignIn);
  const links = [
    { label: "Link to the board", text: location.origin + boardPath(id) },
    { label: "Link for a wall", text: location.origin + boardPath(id, { wall: true }) },
  ];
  return (
    <Dialog
      title="Share this board"
      description="The links stay the same from one deploy to the next."
      onClose={onClose}
    >
      <div className="stack">
        {links.map((link) => (
          <div key={link.label} className="field">
            <span className="field-label">{link.label}</span>
            <CopyBox {...link} />
          </div>
        ))}
        {needsSignIn ? (
          <Notice>
            A link holds no secret. Whoever opens it signs in, and the viewer role is enough. A viewer can
            change nothing, but can also see this runner's other topologies and their records.
          </Notice>
        ) : (
          <Notice tone="warning">
            This runner asks nobody to sign in, so it is meant for this machine alone. To share the board,
            start it with <code>--host</code> and <code>--tokens</code>, and hand out a viewer's token.
          </Notice>
        )}
      </div>
    </Dialog>
  );
}

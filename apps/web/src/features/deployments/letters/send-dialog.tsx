import type { Mending, Selection, SendingTrial } from "@casement/runner/api";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { useDeployment, useEditor } from "../../../model/context.ts";
import {
  Badge,
  Button,
  Dialog,
  errorMessage,
  formatCount,
  Notice,
  Pending,
  plural,
} from "../../../widgets/index.ts";
import { DropLines } from "./outcomes.tsx";

function TrialView({ trial }: { trial: SendingTrial }): ReactNode {
  const { taken, changed, droppedAgain, drops, examples } = trial;
  if (taken === 0) return <Notice>No letter of this selection waits any more.</Notice>;
  return (
    <>
      {taken > droppedAgain && (
        <Notice tone="good">
          {plural(taken - droppedAgain, "letter")} would go through.
          {changed > 0 && ` The mending changes ${formatCount(changed)} of the ${formatCount(taken)}.`}
        </Notice>
      )}
      {droppedAgain > 0 && (
        <Notice tone="warning">
          {plural(droppedAgain, "letter")} would be dropped again, and kept:
          <DropLines drops={drops} />
        </Notice>
      )}
      <ul className="letters" aria-label="Examples">
        {examples.map(({ id, text, drop }) => (
          <li key={id} className="letter">
            <code className="grow">{text}</code>
            <Badge tone={drop ? "dropped" : "good"}>{drop?.reason ?? "goes through"}</Badge>
          </li>
        ))}
      </ul>
    </>
  );
}

interface SendDialogProps {
  sending: Selection & Mending;
  caution: string | null;
  onSent: () => void;
  onClose: () => void;
}

/** Tries the sending on a copy of the state, and then asks. */
export function SendDialog({ sending: asked, caution, onSent, onClose }: SendDialogProps): ReactNode {
  const id = useEditor((state) => state.topologyId);
  const version = useDeployment((status) => status?.version.number);
  const draftDiffers = useDeployment((status) => status?.draftDiffers);
  const [sending] = useState({ ...asked, anyway: caution !== null });
  const trial = useQuery({
    queryKey: ["letters trial", id, sending],
    queryFn: ({ signal }) => api.letters.trial.query({ id, sending }, { signal }),
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const send = useMutation({ mutationFn: () => api.letters.send.mutate({ id, sending }), onSuccess: onSent });
  // `send.error` shows a failure.
  const confirm = (): Promise<unknown> => send.mutateAsync().catch(() => {});

  const footer = (
    <>
      <Button onClick={onClose}>Back</Button>
      <Button
        variant="primary"
        busy={send.isPending}
        disabled={trial.isPending || trial.data?.taken === 0}
        onClick={confirm}
      >
        Send {trial.data ? plural(trial.data.taken, "letter") : "them"}
        {caution && " anyway"}
      </Button>
    </>
  );
  return (
    <Dialog
      wide
      title="Send again"
      description={`Each letter goes back into the node that dropped it, once. This is a trial on version ${version}, and has sent nothing.`}
      footer={footer}
      onClose={onClose}
    >
      <div className="stack">
        {caution && <Notice tone="warning">{caution}</Notice>}
        {draftDiffers && (
          <Notice tone="hint">
            The draft has changes that are not deployed. If they are the fix, deploy first.
          </Notice>
        )}
        {trial.data ? (
          <TrialView trial={trial.data} />
        ) : (
          <Pending error={trial.error && errorMessage(trial.error)} />
        )}
        {send.error && <Notice tone="error">{errorMessage(send.error)}</Notice>}
      </div>
    </Dialog>
  );
}

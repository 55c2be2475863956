import type { LettersOverview, LettersPage, Selection } from "@casement/runner/api";
import { stringifyJson } from "@casement/topology";
import { useQuery } from "@tanstack/react-query";
import { Download, MailCheck, Send, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { useEditor, useModel } from "../../../model/context.ts";
import { showLetters } from "../../../model/view.ts";
import {
  Button,
  ConfirmDialog,
  Dialog,
  download,
  EmptyState,
  errorMessage,
  formatBytes,
  Notice,
  Pending,
  plural,
  sum,
  toastError,
} from "../../../widgets/index.ts";
import { CauseList } from "./cause-list.tsx";
import { LetterTable } from "./letter-table.tsx";
import { MendingForm } from "./mending-form.tsx";
import { Outcome } from "./outcomes.tsx";
import { SendDialog } from "./send-dialog.tsx";
import { emptyDraft, faultOf, useDraft } from "./use-draft.ts";
import "./letters.css";

const POLL_MS = 1000;

async function downloadLetters(id: string, selection: Selection): Promise<void> {
  const parts: string[] = [];
  for (let after: number | null = 0; after !== null; ) {
    const page: LettersPage = await api.letters.list.query({
      id,
      query: { ...selection, after, limit: 10_000 },
    });
    parts.push(page.letters.map((letter) => `${stringifyJson(letter)}\n`).join(""));
    after = page.next;
  }
  download("dead-letters.jsonl", new Blob(parts), "application/jsonl");
}

function describe(overview: LettersOverview | undefined): string {
  const what = "The records that this deployment has dropped.";
  if (!overview) return what;
  if (overview.budgetBytes === 0)
    return `${what} None are kept, as "Dead letters (MB)" is 0 in its settings.`;
  const where = overview.topic ? ` in the topic ${overview.topic}` : "";
  return `${what} They take ${formatBytes(overview.bytes)} of ${formatBytes(overview.budgetBytes)}${where}.`;
}

export function LettersDialog(): ReactNode {
  const { view } = useModel();
  const id = useEditor((state) => state.topologyId);
  const isViewer = useEditor((state) => state.readOnly);
  const { data, error, refetch } = useQuery({
    queryKey: ["letters", id],
    queryFn: () => api.letters.overview.query({ id }),
    refetchInterval: POLL_MS,
    retry: false,
    gcTime: 0,
  });
  const readOnly = isViewer || data?.topic !== undefined;
  const drafting = useDraft();
  const { draft, change } = drafting;
  const [wanted, setWanted] = useState<number | null>(null);
  /** With the selection as it was when the user asked, so that letters which come later are left out. */
  const [asking, setAsking] = useState<{
    to: "send" | "discard";
    selection: Selection;
    amount: string;
  } | null>(null);

  const all = data?.causes ?? [];
  const picked = all.find((cause) => cause.id === wanted);
  const shown = picked ? [picked] : all;
  const sendable = shown.filter(({ obstacle }) => obstacle === null);
  const selectionOf = (causes: typeof all): Selection => ({
    ...drafting.selection,
    causes: causes.map((cause) => cause.id),
    upTo: data?.upTo,
  });
  const amountOf = (causes: typeof all): string =>
    draft.ticked.size === 0 && draft.contains !== ""
      ? "the matching letters"
      : plural(draft.ticked.size || sum(causes.map(({ waiting }) => waiting)), "letter");
  const ask = (to: "send" | "discard", causes: typeof all) => (): void =>
    setAsking({ to, selection: selectionOf(causes), amount: amountOf(causes) });
  const onAsked = (): void => {
    setAsking(null);
    change(emptyDraft);
    void refetch();
  };

  if (asking?.to === "send") {
    const sending = { ...asking.selection, ...drafting.mending };
    const caution = sendable.find((cause) => cause.caution)?.caution ?? null;
    return (
      <SendDialog sending={sending} caution={caution} onSent={onAsked} onClose={() => setAsking(null)} />
    );
  }
  if (asking) {
    return (
      <ConfirmDialog
        danger
        title={`Discard ${asking.amount}?`}
        description="They can then no longer be seen or sent. The counts of dropped records stay."
        confirmLabel="Discard"
        onConfirm={() => api.letters.discard.mutate({ id, selection: asking.selection }).then(onAsked)}
        onClose={() => setAsking(null)}
      />
    );
  }

  const footer = all.length > 0 && (
    <>
      <Button icon={Download} onClick={() => downloadLetters(id, selectionOf(shown)).catch(toastError)}>
        Download
      </Button>
      {!readOnly && (
        <>
          <Button icon={Trash2} onClick={ask("discard", shown)}>
            Discard…
          </Button>
          <Button
            variant="primary"
            icon={Send}
            disabled={sendable.length === 0 || draft.replace.some(faultOf)}
            onClick={ask("send", sendable)}
          >
            Send {amountOf(sendable)} again…
          </Button>
        </>
      )}
    </>
  );
  const [request] = data?.requests ?? [];
  const blocked = shown.find(({ obstacle }) => obstacle !== null);
  const query = { contains: draft.contains, causes: picked && [picked.id] };
  return (
    <Dialog
      wide
      title="Dead letters"
      description={describe(data)}
      footer={footer}
      onClose={() => showLetters(view, false)}
    >
      <div className="stack dead-letters">
        {!data && <Pending error={error && errorMessage(error)} />}
        {request && <Outcome request={request} />}
        {data && data.pushedOut > 0 && (
          <Notice tone="warning">
            {plural(data.pushedOut, "letter")} had no room, and can't be sent again. To keep more, raise "Dead
            letters (MB)" in the topology's settings.
          </Notice>
        )}
        {data && all.length === 0 && (
          <EmptyState icon={MailCheck} title="No dead letters wait">
            A record that a node drops shows here{data.topic ? "" : ", and can be mended and sent again"}.
          </EmptyState>
        )}
        {all.length > 0 && (
          <div className="letters-layout">
            <CauseList
              causes={all}
              picked={picked?.id ?? null}
              onPick={(cause) => {
                setWanted(cause);
                change({ ticked: new Set() });
              }}
            />
            <div className="stack">
              <input
                type="search"
                className="input"
                aria-label="Search the letters"
                placeholder="Search their text or key"
                maxLength={1000}
                value={draft.contains}
                onChange={(event) => change({ contains: event.target.value, ticked: new Set() })}
              />
              <LetterTable
                key={JSON.stringify([picked?.id, draft.contains, request?.id])}
                query={query}
                revision={[data?.waiting, request?.taken]}
                drafting={drafting}
                readOnly={readOnly}
              />
              {blocked && (
                <Notice>
                  {sendable.length > 0 ? `Those that are ${blocked.reason} at ${blocked.node}` : "These"}{" "}
                  can't be sent again. {blocked.obstacle}
                </Notice>
              )}
              {!readOnly && sendable.length > 0 && (
                <MendingForm
                  drafting={drafting}
                  needsKey={sendable.some(({ reason }) => reason === "no-key")}
                />
              )}
            </div>
          </div>
        )}
      </div>
    </Dialog>
  );
}

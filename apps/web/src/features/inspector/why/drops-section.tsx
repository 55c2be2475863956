import type { DroppedRecord, DropsAnswer } from "@casement/engine";
import { dropReasons } from "@casement/topology";
import { MailWarning } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDeployment, useModel } from "../../../model/context.ts";
import { showLetters } from "../../../model/view.ts";
import { RecordDialog } from "../../../widgets/grid/record-dialog.tsx";
import { Badge, Button, formatCount } from "../../../widgets/index.ts";
import { dropReasonHelp, explainDrop } from "./explain-drop.ts";
import { ExplainedRecord } from "./explained-record.tsx";

export function DropsSection({ drops }: { drops: DropsAnswer }): ReactNode {
  const [opened, setOpened] = useState<DroppedRecord | null>(null);
  const { view } = useModel();
  const isKept = useDeployment(
    (status) => (status?.deadLetters ?? 0) > 0 || status?.engine === "kafka-streams",
  );
  const reasons = dropReasons.filter((reason) => drops.counts[reason]);
  return (
    <section className="why-section" aria-label="Dropped records">
      <h3 className="eyebrow">Dropped records</h3>
      {reasons.length === 0 && <p className="why-lead">This node has dropped nothing.</p>}
      {reasons.map((reason) => (
        <div key={reason}>
          <p className="reason">
            <Badge tone="dropped">
              {formatCount(drops.counts[reason] ?? 0)} {reason}
            </Badge>{" "}
            {dropReasonHelp[reason]}
          </p>
          <ul>
            {drops.latest
              .filter((record) => record.reason === reason)
              .map((record, at) => (
                <ExplainedRecord key={at} record={record} onOpen={setOpened}>
                  {explainDrop(record)}
                </ExplainedRecord>
              ))}
          </ul>
        </div>
      ))}
      {isKept && reasons.length > 0 && (
        <Button size="small" icon={MailWarning} onClick={() => showLetters(view)}>
          Open the dead letters…
        </Button>
      )}
      {drops.trimmed && !isKept && (
        <p className="muted small">
          Trimmed to the latest few. To keep them all, connect this node's dropped port to a sink.
        </p>
      )}
      {opened && <RecordDialog record={opened} onClose={() => setOpened(null)} />}
    </section>
  );
}

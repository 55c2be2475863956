import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, SquareCode, Upload } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { api, useCanEdit, useOnline } from "../api/index.ts";
import { NewFromSql } from "../features/editor/sql/openers.tsx";
import { BackupNotices } from "../features/topologies/backup-notices.tsx";
import { TemplateGallery } from "../features/topologies/template-gallery.tsx";
import { TopologyList } from "../features/topologies/topology-list.tsx";
import { createTopology, importTopology, isSqlFile } from "../shared/topology-actions.ts";
import {
  Button,
  EmptyState,
  errorMessage,
  FileButton,
  Notice,
  PageHeading,
  toastError,
} from "../widgets/index.ts";
import { Page } from "./shell/page.tsx";
import "../features/topologies/home.css";

/** Takes a file that is let go anywhere on the page, but for on a dialog. */
function useDroppedFile(onFile: (file: File) => void): void {
  const take = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files") || document.querySelector(".dialog")) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file && event.type === "drop") onFile(file);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, (event) => take(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);
}

export function HomePage(): ReactNode {
  const canEdit = useCanEdit();
  const online = useOnline();
  const {
    data: topologies,
    error,
    isPending,
  } = useQuery({
    queryKey: ["topologies"],
    queryFn: () => api.topologies.list.query(),
  });
  const creating = useMutation({ mutationFn: () => createTopology(), onError: toastError });
  const importing = useMutation({ mutationFn: importTopology });
  const [sql, setSql] = useState<{ file?: File } | null>(null);
  const openFile = (file: File) => (isSqlFile(file) ? setSql({ file }) : importing.mutate(file));
  useDroppedFile((file) => canEdit && openFile(file));
  return (
    <Page title="Topologies">
      <PageHeading
        title="Topologies"
        description="Draw a stream pipeline, deploy it, and see inside every window."
      >
        {canEdit && (
          <>
            <FileButton
              icon={Upload}
              accept=".json,.sql,.ksql,application/json"
              busy={importing.isPending}
              onFile={openFile}
            >
              Import
            </FileButton>
            <Button icon={SquareCode} onClick={() => setSql({})}>
              From SQL
            </Button>
            <Button variant="primary" icon={Plus} busy={creating.isPending} onClick={() => creating.mutate()}>
              New topology
            </Button>
          </>
        )}
      </PageHeading>
      {importing.error && (
        <Notice tone="error">
          <strong>{importing.variables?.name} was not imported.</strong>
          <p className="lines">{errorMessage(importing.error)}</p>
        </Notice>
      )}
      <div className="left-work">
        <BackupNotices as={Notice} />
      </div>
      {error && online && <Notice tone="error">{errorMessage(error)}</Notice>}
      {topologies && topologies.length > 0 && <TopologyList topologies={topologies} />}
      {topologies?.length === 0 && !canEdit && (
        <EmptyState title="No topologies yet">Sign in as an editor to draw the first.</EmptyState>
      )}
      {/* Held back until the list has come, which would otherwise push it from under the pointer. */}
      {canEdit && !isPending && <TemplateGallery />}
      {sql && <NewFromSql file={sql.file} onClose={() => setSql(null)} />}
    </Page>
  );
}

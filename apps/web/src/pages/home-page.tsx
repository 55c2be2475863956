import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { api, useCanEdit, useOnline } from "../api/index.ts";
import { BackupNotices } from "../features/topologies/backup-notices.tsx";
import { TemplateGallery } from "../features/topologies/template-gallery.tsx";
import { TopologyList } from "../features/topologies/topology-list.tsx";
import { createTopology, importTopology } from "../shared/topology-actions.ts";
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
              accept=".json,application/json"
              busy={importing.isPending}
              onFile={importing.mutate}
            >
              Import
            </FileButton>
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
    </Page>
  );
}

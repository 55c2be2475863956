import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { errorCode, useCanEdit } from "../../api/index.ts";
import { DeployDialogs } from "../../features/deployments/deploy/deploy-dialogs.tsx";
import { DeploymentBanner } from "../../features/deployments/deploy/deployment-banner.tsx";
import { DeploymentFacts } from "../../features/deployments/deploy/deployment-facts.tsx";
import { RebuildBanner } from "../../features/deployments/followers/rebuild-banner.tsx";
import { ShadowBanner } from "../../features/deployments/followers/shadow-banner.tsx";
import { WithCodePanel } from "../../features/deployments/streams/code-toggle.tsx";
import { InstancesPanel } from "../../features/deployments/streams/instances-panel.tsx";
import { RolloutBanner } from "../../features/deployments/streams/rollout-banner.tsx";
import { Canvas } from "../../features/editor/canvas/canvas.tsx";
import { usePlacing } from "../../features/editor/canvas/placing.ts";
import { ComponentDialogs } from "../../features/editor/components/component-dialogs.tsx";
import { OpenBar } from "../../features/editor/components/open-bar.tsx";
import { Palette } from "../../features/editor/palette/palette.tsx";
import { Settings } from "../../features/editor/settings/settings.tsx";
import { ReplaceFileDialog } from "../../features/editor/source/replace-file-dialog.tsx";
import { AddSql } from "../../features/editor/sql/openers.tsx";
import { SavingBanner } from "../../features/editor/status/saving-banner.tsx";
import { Inspector } from "../../features/inspector/frame/inspector.tsx";
import { PreviewControls } from "../../features/preview/preview-controls.tsx";
import { SampleDialog } from "../../features/preview/sample-dialog.tsx";
import { BackupNotices } from "../../features/topologies/backup-notices.tsx";
import { ModelContext, useAutosave, useEditor } from "../../model/context.ts";
import { type LoadedDraft, loadDraft } from "../../model/drafts/load-draft.ts";
import type { TopologyModel } from "../../model/topology-model.ts";
import { openTopology } from "../../model/topology-model.ts";
import { Banner, errorMessage } from "../../widgets/index.ts";
import { Boundary } from "../shell/boundary.tsx";
import { OfflineBanner } from "../shell/offline-banner.tsx";
import { DeadEnd } from "../shell/page.tsx";
import { InspectorSlot } from "./inspector-slot.tsx";
import { TopBar } from "./top-bar.tsx";

function Workspace({ id }: { id: string }): ReactNode {
  const readOnly = useEditor((state) => state.readOnly);
  const backedUp = useAutosave((state) => state.backedUp);
  const { goTo } = usePlacing();
  return (
    <div className="page">
      <TopBar />
      <OfflineBanner>
        {!readOnly && backedUp && "Your edits are kept in this browser until then."}
      </OfflineBanner>
      <SavingBanner />
      <BackupNotices topologyId={id} as={Banner} />
      <DeploymentBanner onShowNode={goTo} />
      <RolloutBanner />
      <RebuildBanner />
      <ShadowBanner />
      <main className="workspace">
        <div className="workspace-main">
          <div className="workspace-drawing">
            {!readOnly && <Palette />}
            <Canvas>
              <OpenBar />
            </Canvas>
          </div>
          <InspectorSlot>
            <Boundary name="inspector">
              <Inspector previewControls={<PreviewControls />} />
              <SampleDialog />
            </Boundary>
          </InspectorSlot>
        </div>
        <WithCodePanel>
          <Settings
            deployment={
              <>
                <InstancesPanel />
                <DeploymentFacts />
              </>
            }
          />
        </WithCodePanel>
      </main>
      <DeployDialogs />
      <ReplaceFileDialog />
      <ComponentDialogs />
      <Boundary name="SQL editor">
        <AddSql />
      </Boundary>
    </div>
  );
}

/** A model lives for as long as this stays on the page. */
function OpenTopology({ draft, readOnly }: { draft: LoadedDraft; readOnly: boolean }): ReactNode {
  const [model, setModel] = useState<TopologyModel | null>(null);
  useLayoutEffect(() => {
    const opened = openTopology(draft, readOnly);
    setModel(opened);
    return () => opened.close();
  }, [draft, readOnly]);
  return (
    <ModelContext value={model}>
      <ReactFlowProvider>{model && <Workspace id={draft.id} />}</ReactFlowProvider>
    </ModelContext>
  );
}

export function EditorPage({ id }: { id: string }): ReactNode {
  const canEdit = useCanEdit();
  // Loaded once: from then on the model holds the draft.
  const { data, error } = useQuery({
    queryKey: ["draft", id],
    queryFn: () => loadDraft(id, canEdit),
    staleTime: "static",
    gcTime: 0,
    refetchInterval: ({ state }) => (state.error && errorCode(state.error) === undefined ? 2000 : false),
  });
  if (data) return <OpenTopology key={`${data.number} ${canEdit}`} draft={data} readOnly={!canEdit} />;
  return error && <DeadEnd title="This topology can't be opened">{errorMessage(error)}</DeadEnd>;
}

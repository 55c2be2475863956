import type { DeploymentStatus } from "@casement/runner/api";
import type { FormExtras, InspectorView } from "../../shared/nodes/node-view.ts";

/** What a connector adds to a source's form. */
export type SourceConnectorView = Pick<FormExtras, "underOption" | "beforeMoreOptions">;

/** What a connector adds to a sink's form and inspector. */
export interface SinkConnectorView extends Pick<FormExtras, "underOption"> {
  views(node: { id: string }): InspectorView[];
  /** Those that follow, whether the sink takes events or a table. */
  laterViews(node: { id: string }): InspectorView[];
  /** Those that only a deployment has. They come first. */
  liveViews(node: { id: string }, status: DeploymentStatus): InspectorView[];
}

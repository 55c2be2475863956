import type { Review } from "@casement/runner/api";
import { isError, type Topology } from "@casement/topology";
import { create } from "zustand";
import { api } from "../api/index.ts";
import { saveNow } from "../drafts/open-draft.ts";
import { isOpen, useEditor } from "../editor/store.ts";
import { showProblems } from "../topbar/problem-list.tsx";
import { toast, toastError } from "../widgets/index.ts";

interface DeployChoices {
  /** An earlier version to roll back to. By default the draft is deployed. */
  version?: number;
  reset?: boolean;
  sinksOff?: boolean;
}

export interface ReviewedDeploy {
  input: DeployChoices & { id: string; revision?: number };
  topology: Topology;
  review: Review;
}

interface DeployRequests {
  busy: boolean;
  /** A deploy that waits for the user's answer. */
  asking: ReviewedDeploy | null;
  showVersions: boolean;
}

const idle: DeployRequests = { busy: false, asking: null, showVersions: false };

export const useDeployRequests = create<DeployRequests>(() => idle);

export function closeDeployDialogs(): void {
  useDeployRequests.setState(idle);
}

export function showVersions(): void {
  useDeployRequests.setState({ showVersions: true });
}

async function reviewed(choices: DeployChoices): Promise<ReviewedDeploy> {
  const { topologyId: id, topology: draft } = useEditor.getState();
  const { version } = choices;
  const input = { ...choices, id, revision: version === undefined ? await saveNow() : undefined };
  const topology = version === undefined ? draft : (await api.versions.get.query({ id, version })).topology;
  return { input, topology, review: await api.deployments.review.query(input) };
}

/** One click is enough for a first deploy that stays inside the runner. */
function needsAnswer({ input, review }: ReviewedDeploy): boolean {
  const unusual = input.version !== undefined || input.reset || input.sinksOff;
  const grave = review.problems.some((problem) => isError(problem) || problem.code === "replaces-file");
  return unusual || grave || review.needsConfirmation || review.state.length > 0;
}

export async function requestDeploy(choices: DeployChoices = {}): Promise<void> {
  const { problems, readOnly } = useEditor.getState();
  const { busy, asking } = useDeployRequests.getState();
  if (busy || asking || readOnly) return;
  if (choices.version === undefined && problems.some(isError)) return showProblems();

  useDeployRequests.setState({ busy: true });
  try {
    const deploy = await reviewed(choices);
    if (!needsAnswer(deploy)) await api.deployments.deploy.mutate(deploy.input);
    // The user may have left the topology while the brokers were asked.
    else if (isOpen(deploy.input.id)) useDeployRequests.setState({ asking: deploy, showVersions: false });
    else toast(`"${deploy.topology.name}" needs an answer first. Open it and deploy again.`, "warning");
  } catch (error) {
    toastError(error);
  } finally {
    useDeployRequests.setState({ busy: false });
  }
}

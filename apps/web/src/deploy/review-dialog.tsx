import { isError } from "@casement/topology";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/index.ts";
import { Button, Dialog, errorMessage, Notice } from "../widgets/index.ts";
import { closeDeployDialogs, type ReviewedDeploy } from "./requests.ts";
import { ReviewSections } from "./review-sections.tsx";
import { useDeployment } from "./status.ts";

function wordsFor({ input, review }: ReviewedDeploy): { title: string; description: string; action: string } {
  if (input.reset) {
    const description = "Every window, join and position is forgotten. This can't be undone.";
    return { title: "Reset and reprocess?", description, action: "Reset and reprocess" };
  }
  if (input.sinksOff) {
    const description = "Only table sinks get records. This takes the place of what runs now.";
    return { title: "Run with sinks off?", description, action: "Run with sinks off" };
  }
  if (input.version !== undefined) {
    const description = "It is deployed as a new version, and the draft stays as it is.";
    return { title: `Roll back to version ${input.version}?`, description, action: "Roll back" };
  }
  if (review.needsConfirmation) {
    const description = "What is sent can't be taken back. To see the results first, run with sinks off.";
    return { title: "Write to an outside system?", description, action: "Deploy" };
  }
  if (review.state.length === 0) {
    return { title: "Deploy?", description: "Read the warnings first.", action: "Deploy" };
  }
  return {
    title: "Deploy a new version?",
    description: "It takes over from the last one.",
    action: "Deploy",
  };
}

export function ReviewDialog({ deploy }: { deploy: ReviewedDeploy }): ReactNode {
  const { input, review, topology } = deploy;
  const [canary, setCanary] = useState(false);
  const streamsRunning = useDeployment(
    (status) => status?.engine === "kafka-streams" && status.state === "running",
  );
  const { mutate, error, isPending, variables } = useMutation({
    mutationFn: (sinksOff: boolean | undefined) =>
      api.deployments.deploy.mutate({
        ...input,
        sinksOff,
        canary,
        confirmed: review.needsConfirmation && !sinksOff,
      }),
    onSuccess: closeDeployDialogs,
  });

  if (review.problems.some(isError)) {
    return (
      <Dialog
        title="This can't be deployed yet"
        onClose={closeDeployDialogs}
        footer={<Button onClick={closeDeployDialogs}>Back to the draft</Button>}
      >
        <div className="stack">
          <ReviewSections review={{ ...review, state: [], needsConfirmation: false }} topology={topology} />
        </div>
      </Dialog>
    );
  }

  const { title, description, action } = wordsFor(deploy);
  const risky = input.reset || review.needsConfirmation;
  const button = (label: string, sinksOff: boolean | undefined) => ({
    children: label,
    busy: isPending && variables === sinksOff,
    disabled: isPending && variables !== sinksOff,
    onClick: () => mutate(sinksOff),
  });
  const footer = (
    <>
      <Button onClick={closeDeployDialogs}>Cancel</Button>
      {review.needsConfirmation && !input.reset && <Button {...button("Run with sinks off", true)} />}
      <Button
        variant={input.reset ? "danger" : "primary"}
        autoFocus={!risky}
        {...button(action, input.sinksOff)}
      />
    </>
  );
  const canRoll = streamsRunning && review.startsOver === null && (topology.deploy?.instances ?? 1) > 1;
  return (
    <Dialog title={title} description={description} footer={footer} onClose={closeDeployDialogs}>
      <div className="stack">
        <ReviewSections review={review} topology={topology} />
        {canRoll && (
          <label className="row">
            <input type="checkbox" checked={canary} onChange={(event) => setCanary(event.target.checked)} />
            Pause after the first instance, to try it on live traffic
          </label>
        )}
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
      </div>
    </Dialog>
  );
}

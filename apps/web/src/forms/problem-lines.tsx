import type { Problem } from "@casement/topology";
import type { ReactNode } from "react";
import { Worded } from "./worded.tsx";

export function problemKey({ node, field, edge, message }: Problem): string {
  return [node, field, edge, message].join("\n");
}

export function ProblemLines({ problems }: { problems: readonly Problem[] }): ReactNode {
  return [...new Map(problems.map((problem) => [problemKey(problem), problem]))].map(([key, problem]) => (
    <p key={key} className="field-problem" data-tone={problem.severity}>
      <Worded text={`${problem.message} ${problem.remedy}`} />
    </p>
  ));
}

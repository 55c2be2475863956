import type { Version } from "@casement/runner/api";
import { compareTopologies, type Topology, withOverrides } from "@casement/topology";
import type { ReactNode } from "react";
import { ChangeList } from "../../../shared/components/change-list.tsx";
import { ParameterFacts } from "./parameter-form.tsx";

export function Comparison({ version, draft }: { version: Version; draft: Topology }): ReactNode {
  const changes = compareTopologies(withOverrides(version.topology, version.replacedDefaults), draft);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard
    <section className="comparison" aria-label="Changes" tabIndex={0}>
      <ParameterFacts
        title={`Version ${version.number} was deployed with`}
        values={version.topology.parameters}
      />
      <h3 className="eyebrow">From version {version.number} to the draft</h3>
      {changes.length === 0 && (
        <p className="muted">
          {version.replacedDefaults ? "With those values, the" : "The"} draft runs the same as this version.
        </p>
      )}
      <ChangeList changes={changes} />
    </section>
  );
}

import type { Note, SourceSample } from "@casement/runner/api";
import { activeOptions, nodeDefinitions, stringifyJson, type TopologyNode } from "@casement/topology";
import type { ReactNode } from "react";
import { useEditor } from "../../editor/store.ts";
import { Button, Notice, plural } from "../../widgets/index.ts";
import { describeType } from "../code/fields.ts";
import { HttpAddress } from "./http-address.tsx";
import { useSourceSample } from "./source-sample.ts";
import { timeNotes } from "./time-notes.ts";

interface SourceNotesProps {
  node: TopologyNode;
  /** Leads to the option that overrides a guess. */
  onOverride: (option: string) => void;
}

function Guesses({ node, notes, onOverride }: SourceNotesProps & { notes: Note[] }): ReactNode {
  const readOnly = useEditor((state) => state.readOnly);
  const options = activeOptions(nodeDefinitions.source.options, node.config);
  const title = node.config.connector === "file" ? "How the file is read" : "How it is read";
  return (
    <section className="settings-section" aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      {notes.map(({ subject, level, message }) => {
        const option = options.find(({ name }) => name === subject);
        const change = option && !readOnly && (
          <Button
            size="small"
            variant="ghost"
            aria-label={`Change the ${option.label.toLowerCase()}`}
            onClick={() => onOverride(subject)}
          >
            Change
          </Button>
        );
        return level === "warning" ? (
          <Notice key={subject + message} tone="warning" action={change}>
            {message}
          </Notice>
        ) : (
          <div key={subject + message} className="row guess">
            <p className="grow">{message}</p>
            {change}
          </div>
        );
      })}
    </section>
  );
}

function SampleFields({ node, sample }: { node: TopologyNode; sample: SourceSample }): ReactNode {
  const fields = useEditor((state) => state.fieldsAt(node.id));
  if (!fields?.length) return null;
  const extent = `${sample.complete ? "all " : ""}${plural(sample.records.length, "record")}`;
  return (
    <section className="settings-section" aria-label="Fields">
      <h2 className="eyebrow">Fields, from {extent}</h2>
      <ul className="sample-fields">
        {fields.map((field) => (
          <li key={field.name}>
            <code className="truncate" title={field.name}>
              {field.name}
            </code>
            <span>{describeType(field)}</span>
            <code className="truncate muted">{stringifyJson(field.example).slice(0, 80)}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** What the sample says about a source: what was guessed, and which fields there are. */
export function SourceNotes({ node, onOverride }: SourceNotesProps): ReactNode {
  const sample = useSourceSample(node.id);
  const incomplete = useEditor(({ problems }) =>
    problems.some((problem) => problem.node === node.id && problem.code === "missing-option"),
  );
  const notes = sample ? [...sample.notes, ...timeNotes(node, sample)] : [];
  return (
    <>
      {sample?.error && !incomplete && <Notice tone="error">{sample.error}</Notice>}
      {node.config.connector === "http" && <HttpAddress node={node} />}
      {notes.length > 0 && <Guesses node={node} notes={notes} onOverride={onOverride} />}
      {sample && <SampleFields node={node} sample={sample} />}
    </>
  );
}

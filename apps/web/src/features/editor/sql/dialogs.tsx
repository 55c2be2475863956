import { limits, parseDuration, type Topology } from "@casement/topology";
import { useReactFlow } from "@xyflow/react";
import { type ReactNode, useMemo, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { edit, select, selectedNode } from "../../../model/editor/store.ts";
import { createTopology } from "../../../shared/topology-actions.ts";
import { fitOptions } from "../canvas/canvas-tools.tsx";
import { canvasRelations } from "./canvas-relations.ts";
import { examples } from "./examples.ts";
import { quoteName } from "./sql-language.ts";
import { Workbench } from "./workbench.tsx";

const noOptions = {};

export function NewDialog({ file, onClose }: { file?: File; onClose(): void }): ReactNode {
  const [name, setName] = useState(file?.name.replace(/\.\w+$/, "").slice(0, limits.nameLength) ?? "");
  return (
    <Workbench
      description="A query becomes ordinary nodes. Put the cursor in a clause to see its nodes, or point at a node to see its clauses."
      starter={examples[0].sql}
      file={file}
      options={noOptions}
      setting={
        <label className="row">
          Name
          <input
            className="input"
            placeholder="Query"
            maxLength={limits.nameLength}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
      }
      isSettled
      confirmLabel="Open on the canvas"
      onConfirm={(topology) => createTopology({ ...topology, name: name.trim() || topology.name })}
      onClose={onClose}
    />
  );
}

export function AddDialog({ file }: { file?: File }): ReactNode {
  const { editor, view } = useModel();
  const flow = useReactFlow();
  const id = useEditor((state) => state.topologyId);
  const topology = useEditor((state) => state.topology);
  const samples = useEditor((state) => state.sampledValues);
  const selected = useEditor(selectedNode);
  const [grace, setGrace] = useState("");
  const graceMs = parseDuration(grace.trim());
  const isSettled = grace.trim() === "" || graceMs !== null;
  const options = useMemo(
    () => ({ onto: { topology, relations: canvasRelations(topology, samples, graceMs) } }),
    [topology, samples, graceMs],
  );
  const { relations } = options.onto;
  const first = relations.find(({ node }) => node === selected?.id) ?? relations.at(-1);
  const close = () => view.setState({ sql: null });

  function add(drawn: Topology, added: string[]): void {
    edit(editor, () => drawn);
    select(editor, { nodes: added });
    close();
    requestAnimationFrame(() => void flow.fitView(fitOptions));
  }

  return (
    <Workbench
      topologyId={id}
      description="The query's nodes are added to the canvas. It can read the output of a node there like a table, and declare tables of its own."
      starter={
        first
          ? `SELECT *\nFROM ${quoteName(first.name)}\n`
          : topology.nodes.length === 0
            ? examples[0].sql
            : ""
      }
      file={file}
      options={options}
      setting={
        relations.some(({ time }) => time) && (
          <>
            <label className="row">
              Grace
              <input
                className="input sql-grace"
                placeholder="None"
                aria-invalid={!isSettled}
                value={grace}
                onChange={({ target }) => setGrace(target.value)}
              />
            </label>
            <span className="muted">
              {isSettled
                ? "How far out of order the canvas' events may be. Without it, windows never close."
                : "Write a duration, such as 10s, 5m or 1h."}
            </span>
          </>
        )
      }
      isSettled={isSettled}
      confirmLabel="Add to the canvas"
      onConfirm={add}
      onClose={close}
    />
  );
}

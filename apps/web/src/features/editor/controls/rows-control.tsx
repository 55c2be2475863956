import { activeOptions, getField, isJsonObject, type JsonObject, type Option } from "@casement/topology";
import { ArrowUp, Plus, SlidersHorizontal, X } from "lucide-react";
import { type ComponentType, type ReactNode, useState } from "react";
import { useModel } from "../../../model/context.ts";
import { freeId } from "../../../model/document/graph.ts";
import { withOptionStashing } from "../../../model/document/stash.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { ProblemLines } from "../../../shared/problems/problem-lines.tsx";
import { Button, IconButton } from "../../../widgets/index.ts";
import { asText, type ControlProps, problemsUnder } from "./control.ts";
import { withEditedRow } from "./row-names.ts";

/**
 * A new row starts valid where it can: with the first choice, and a name that no other row has. Nor does it get a
 * name that an edge of the node still has, which would hand it that edge.
 */
function newRow(
  editor: Editor,
  nodeId: string,
  columns: readonly Option[],
  noun: string,
  rows: JsonObject[],
): JsonObject {
  const { edges } = editor.getState().topology;
  const ports = edges.flatMap(({ from, fromPort }) => (from === nodeId && fromPort) || []);
  const row: JsonObject = {};
  for (const column of columns.filter((candidate) => candidate.required && !candidate.when)) {
    if (column.control === "choice") row[column.name] = column.choices[0]?.value ?? null;
    if (column.control === "text") {
      row[column.name] = freeId(
        noun,
        new Set([...ports, ...rows.map((other) => asText(other[column.name]))]),
      );
    }
  }
  return row;
}

export function RowsControl({
  node,
  option,
  path,
  value,
  problems,
  onChange,
  Cell,
}: ControlProps<"rows"> & { Cell: ComponentType<ControlProps> }): ReactNode {
  const { editor } = useModel();
  const rows = (Array.isArray(value) ? value : []).map((row) => (isJsonObject(row) ? row : {}));
  const { columns, noun } = option;
  const [unfolded, setUnfolded] = useState<number | null>(null);

  function renderRow(row: JsonObject, index: number): ReactNode {
    const rowPath = `${path}[${index}]`;
    const title = `${noun} ${index + 1}`;
    const active = activeOptions(columns, row);
    const unknown = Object.keys(row).filter((name) => !active.some((column) => column.name === name));
    const shown = active.filter(({ name, advanced }) => !advanced || unfolded === index || name in row);
    return (
      <fieldset key={rowPath} className="form-row" aria-label={title}>
        <div className="form-row-cells">
          {shown.map((column) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: a folded option must stay while it is emptied
            <div
              key={column.name}
              className="form-cell"
              data-control={column.control}
              onFocus={() => column.advanced && setUnfolded(index)}
            >
              <label
                className="field-help"
                htmlFor={column.control === "boolean" ? `${node.id}-${rowPath}.${column.name}` : undefined}
                title={column.help}
                aria-hidden
              >
                {column.label}
              </label>
              <Cell
                node={node}
                option={column}
                path={`${rowPath}.${column.name}`}
                id={`${node.id}-${rowPath}.${column.name}`}
                label={`${column.label} (${title})`}
                value={getField(row, column.name) ?? undefined}
                problems={problemsUnder(problems, `${rowPath}.${column.name}`)}
                onChange={(cell) => {
                  const known = Object.entries(row).filter(([name]) => !unknown.includes(name));
                  const tidy = unknown.length > 0 ? Object.fromEntries(known) : row;
                  onChange(
                    withEditedRow(option, rows, index, withOptionStashing(columns, tidy, column.name, cell)),
                  );
                }}
              />
            </div>
          ))}
        </div>
        <div className="form-row-actions">
          <IconButton
            size="small"
            icon={X}
            label={`Remove ${title}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
          {active.some(({ advanced }) => advanced) && (
            <IconButton
              size="small"
              icon={SlidersHorizontal}
              label={`More options of ${title}`}
              aria-expanded={unfolded === index}
              onClick={() => setUnfolded(unfolded === index ? null : index)}
            />
          )}
          {index > 0 && (
            <IconButton
              size="small"
              icon={ArrowUp}
              label={`Move ${title} up`}
              onClick={() => onChange(rows.toSpliced(index, 1).toSpliced(index - 1, 0, row))}
            />
          )}
        </div>
        <ProblemLines problems={problemsUnder(problems, rowPath)} />
      </fieldset>
    );
  }

  return (
    <>
      {rows.map(renderRow)}
      <Button
        size="small"
        icon={Plus}
        className="form-add"
        onClick={() => onChange([...rows, newRow(editor, node.id, columns, noun, rows)])}
      >
        Add {noun}
      </Button>
    </>
  );
}

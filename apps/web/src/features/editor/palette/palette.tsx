import { nodeDefinitions, nodeTypes, type Preset, presets } from "@casement/topology";
import { Library, Search } from "lucide-react";
import { type PointerEvent, type ReactNode, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useLibrary } from "../../../api/library.ts";
import { useEditor, useModel } from "../../../model/context.ts";
import type { Point } from "../../../model/document/graph.ts";
import { type Addition, isComponent } from "../../../model/editor/actions.ts";
import { openPicker, showComponentDialog, showSql } from "../../../model/view.ts";
import { ComponentIcon, NodeIcon } from "../../../shared/nodes/node-icon.tsx";
import { Tooltip } from "../../../widgets/index.ts";
import { usePlacing } from "../canvas/placing.ts";
import "./palette.css";

const dragThresholdPx = 5;

/** The palette has one item for each type. The picker has all presets. */
const firstPresets = nodeTypes.flatMap((type) => presets.find((preset) => preset.type === type) ?? []);

const sections: { title: string; showsTitle: boolean; groups: Preset["group"][] }[] = [
  { title: "In and out", showsTitle: false, groups: ["Sources", "Sinks"] },
  { title: "Transform", showsTitle: true, groups: ["Transform"] },
  { title: "Over time", showsTitle: true, groups: ["Windows"] },
  { title: "Joins and tables", showsTitle: true, groups: ["Joins", "Tables"] },
];

/** Pointer events stand in for the browser's drag and drop, which touch screens lack. */
function PaletteItem({ preset }: { preset: Addition }): ReactNode {
  const { hover, drop, addNext } = usePlacing();
  const pressedAt = useRef<Point | null>(null);
  const dragged = useRef(false);
  const [ghost, setGhost] = useState<Point | null>(null);
  const { label, help } = isComponent(preset)
    ? { label: preset.name, help: preset.description ?? `Version ${preset.version} of ${preset.name}` }
    : nodeDefinitions[preset.type];

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    pressedAt.current = { x: event.clientX, y: event.clientY };
    dragged.current = false;
  }

  function move({ clientX: x, clientY: y }: PointerEvent): void {
    const start = pressedAt.current;
    if (!start || (!ghost && Math.hypot(x - start.x, y - start.y) < dragThresholdPx)) return;
    dragged.current = true;
    setGhost({ x, y });
    hover(preset, { x, y });
  }

  function end(): void {
    pressedAt.current = null;
    setGhost(null);
    hover(preset, null);
  }

  const face = (
    <>
      {isComponent(preset) ? <ComponentIcon /> : <NodeIcon type={preset.type} />}
      <span className="truncate">{label}</span>
    </>
  );
  return (
    <>
      <Tooltip content={help} side="right">
        <button
          type="button"
          className="palette-item"
          onPointerDown={press}
          onPointerMove={move}
          onPointerUp={({ clientX: x, clientY: y }) => dragged.current && drop(preset, { x, y })}
          onLostPointerCapture={end}
          // A click made by the keyboard has no `detail`; the one that ends a drag has.
          onClick={(event) => (event.detail === 0 || !dragged.current) && addNext(preset)}
        >
          {face}
        </button>
      </Tooltip>
      {ghost &&
        createPortal(
          <div className="palette-item palette-ghost" style={{ left: ghost.x, top: ghost.y }}>
            {face}
          </div>,
          document.body,
        )}
    </>
  );
}

function Components(): ReactNode {
  const library = useLibrary();
  if (library.length === 0) return null;
  return (
    <fieldset className="palette-group palette-components">
      <legend className="eyebrow">Components</legend>
      {library.map((component) => (
        <PaletteItem key={component.name} preset={component} />
      ))}
    </fieldset>
  );
}

export function Palette(): ReactNode {
  const { view } = useModel();
  // An open component can hold no other.
  const takesComponents = useEditor((state) => state.level === null);
  return (
    <nav className="palette" aria-label="Palette">
      <div className="palette-top">
        <button
          type="button"
          className="palette-search grow"
          onClick={() => openPicker(view, { purpose: "add" })}
        >
          <Search aria-hidden />
          <span className="grow">Add</span>
          <kbd aria-hidden>/</kbd>
        </button>
        <Tooltip content="Add nodes from a query, which can read those on the canvas" side="right">
          <button
            type="button"
            className="palette-search"
            aria-label="From SQL"
            onClick={() => showSql(view)}
          >
            SQL
          </button>
        </Tooltip>
        {takesComponents && (
          <Tooltip content="The library of components" side="right">
            <button
              type="button"
              className="palette-search"
              aria-label="Library…"
              onClick={() => showComponentDialog(view, { purpose: "library" })}
            >
              <Library aria-hidden />
            </button>
          </Tooltip>
        )}
      </div>
      {sections.map(({ title, showsTitle, groups }) => (
        <fieldset key={title} className="palette-group">
          <legend className={showsTitle ? "eyebrow" : "visually-hidden"}>{title}</legend>
          {firstPresets
            .filter(({ group }) => groups.includes(group))
            .map((preset) => (
              <PaletteItem key={preset.type} preset={preset} />
            ))}
        </fieldset>
      ))}
      {takesComponents && <Components />}
    </nav>
  );
}

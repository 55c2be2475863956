import { type Annotation, limits, type Size } from "@casement/topology";
import { type NodeProps, NodeResizeControl, type ReactFlowInstance, useReactFlow } from "@xyflow/react";
import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from "react";
import { useEditor, useModel, useView } from "../../../model/context.ts";
import { boxesAt, frameAround, heightened } from "../../../model/document/boxes.ts";
import { type AnnotationKind, findAnnotation, kindOfAnnotation } from "../../../model/document/items.ts";
import { freeSpot } from "../../../model/document/layout.ts";
import { addAnnotation, changeAnnotation } from "../../../model/editor/annotation-actions.ts";
import type { TopologyModel } from "../../../model/topology-model.ts";
import { toast } from "../../../widgets/index.ts";
import { canvasBounds, focusCard, focusText } from "./elements.ts";
import { reveal } from "./reveal.ts";
import "./annotations.css";

export const annotationTraits = {
  notes: {
    name: "Note",
    text: "Text",
    empty: "Double-click to write",
    most: limits.descriptionLength,
    size: { width: 208, height: 96 },
  },
  frames: {
    name: "Frame",
    text: "Title",
    empty: "Frame",
    most: limits.nameLength,
    size: { width: 320, height: 220 },
  },
} as const;

export const smallestAnnotation: Size = { width: 80, height: 40 };

/** A frame goes around the selection, and a note above it. With none, they go into the view. */
export function annotate(
  { editor, view }: Pick<TopologyModel, "editor" | "view">,
  flow: ReactFlowInstance,
  kind: AnnotationKind,
): void {
  const { topology, selection, level } = editor.getState();
  if (level !== null || (topology[kind]?.length ?? 0) >= limits.drawnItems) {
    const full = `A topology can have at most ${limits.drawnItems} ${kind}.`;
    toast(
      level === null ? full : "Notes and frames go on the topology. Close the component first.",
      "warning",
    );
    return;
  }
  const { size } = annotationTraits[kind];
  const selected = boxesAt(topology, null)
    .filter(({ id }) => selection.nodes.includes(id))
    .map((box) => ({ ...box, height: flow.getNode(box.id)?.measured?.height ?? box.height }));
  const { left, top } = canvasBounds();
  const [first] = selected;
  const wanted = first
    ? { x: first.x, y: first.y - size.height - 12 }
    : flow.screenToFlowPosition({ x: left + 48, y: top + 24 });
  const box =
    kind === "frames" && first
      ? frameAround(selected)
      : { ...freeSpot(topology, wanted, null, size), ...size };
  const id = addAnnotation(editor, kind, box);
  view.setState({ typingIn: id });
  reveal(editor, flow, id);
  focusText(id);
}

/** As in the stylesheet: the height of a line, and what the border and padding take. */
const LINE_PX = 17;
const EDGES_PX = 18;

interface TextProps {
  id: string;
  kind: AnnotationKind;
  annotation: Annotation;
}

function Text({ id, kind, annotation }: TextProps): ReactNode {
  const { text, height } = annotation;
  const { editor, view } = useModel();
  const flow = useReactFlow();
  const isTyping = useView((state) => state.typingIn === id);
  const readOnly = useEditor((state) => state.readOnly);
  const traits = annotationTraits[kind];

  function leave(event: KeyboardEvent): void {
    const isDone = event.key === "Escape" || (event.key === "Enter" && kind === "frames");
    if (!isDone || event.nativeEvent.isComposing) return;
    event.preventDefault();
    focusCard(id);
  }

  function type({ value, scrollHeight, clientHeight }: HTMLTextAreaElement): void {
    const lacks = kind === "notes" ? scrollHeight - clientHeight : 0;
    const wanted = Math.min(height + lacks, limits.drawnSize);
    const room = lacks > 0 && heightened(editor.getState().topology, { ...annotation, id }, wanted);
    changeAnnotation(editor, id, { text: value, ...room });
    if (room) reveal(editor, flow, id);
  }

  if (!isTyping) {
    const lines = { "--lines": Math.max(1, Math.floor((height - EDGES_PX) / LINE_PX)) } as CSSProperties;
    return (
      <p className="annotation-text" data-empty={text === ""} style={lines}>
        <span>{text || (readOnly ? "" : traits.empty)}</span>
      </p>
    );
  }
  return (
    <textarea
      className="annotation-text nodrag nowheel nopan"
      aria-label={`${traits.text} of the ${traits.name.toLowerCase()}`}
      maxLength={traits.most}
      value={text}
      onChange={(event) => type(event.target)}
      onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
      onKeyDown={leave}
      onBlur={() => view.setState({ typingIn: null })}
    />
  );
}

export function AnnotationBox({ id, selected }: NodeProps): ReactNode {
  const { editor } = useModel();
  const annotation: Annotation | undefined = useEditor((state) => findAnnotation(state.topology, id));
  const readOnly = useEditor((state) => state.readOnly);
  /** A resize reaches the document only when it ends. */
  const [inHand, setInHand] = useState<Size | null>(null);
  const [resizing] = useState(() => ({
    onResize: (_: unknown, size: Size) => setInHand(size),
    onResizeEnd(_: unknown, { width, height }: Size) {
      changeAnnotation(editor, id, { width: Math.round(width), height: Math.round(height) });
      setInHand(null);
    },
  }));
  const kind = kindOfAnnotation(id);
  if (!annotation || !kind) return null;
  const { width, height } = inHand ?? annotation;
  return (
    <div className="annotation" data-kind={kind} style={{ width, height }}>
      <Text id={id} kind={kind} annotation={{ ...annotation, height }} />
      {selected && !readOnly && (
        <NodeResizeControl
          className="annotation-grip"
          position="bottom-right"
          minWidth={smallestAnnotation.width}
          minHeight={smallestAnnotation.height}
          maxWidth={limits.drawnSize}
          maxHeight={limits.drawnSize}
          {...resizing}
        />
      )}
    </div>
  );
}

import { EditorView } from "@codemirror/view";
import { type RefObject, useCallback, useEffect, useMemo, useState } from "react";
import { clauseAt, lightClauses } from "./clauses.ts";
import type { Compiled } from "./worker.ts";

interface Links {
  /** Node ids. */
  lit: readonly string[];
  onCursor(position: number): void;
  onPoint(node: string | null): void;
  onPick(node: string): void;
}

const none: readonly string[] = [];

/** Lights the nodes of the cursor's clause, or the clauses of a node. `drawing` is left out while it isn't of the present text. */
export function useLinks(view: RefObject<EditorView | null>, drawing: Compiled | undefined): Links {
  const [chosen, choose] = useState<{ cursor: number } | { node: string }>({ cursor: -1 });
  const [pointed, onPoint] = useState<string | null>(null);
  const { nodes, ranges } = useMemo(() => {
    const subject = pointed === null ? chosen : { node: pointed };
    if (!drawing) return { nodes: none, ranges: [] };
    if ("cursor" in subject) return clauseAt(drawing.origins, subject.cursor);
    return { nodes: [subject.node], ranges: drawing.origins.get(subject.node) ?? [] };
  }, [drawing, chosen, pointed]);

  useEffect(() => view.current?.dispatch({ effects: lightClauses.of(ranges) }), [view, ranges]);

  return {
    lit: nodes,
    onPoint,
    onCursor: useCallback((cursor: number) => {
      choose({ cursor });
      onPoint(null);
    }, []),
    onPick: useCallback(
      (node: string) => {
        choose({ node });
        const [first] = drawing?.origins.get(node) ?? [];
        if (first)
          view.current?.dispatch({ effects: EditorView.scrollIntoView(first.from, { yMargin: 60 }) });
      },
      [view, drawing],
    ),
  };
}

import {
  acceptCompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionStatus,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder as showPlaceholder, tooltips } from "@codemirror/view";
import { type ReactNode, type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { codeTheme } from "../../../widgets/code/theme.ts";

interface CodeBoxProps {
  id: string;
  label: string;
  value: string;
  placeholder?: string;
  invalid?: boolean;
  readOnly: boolean;
  className?: string;
  diagnostics?: readonly Diagnostic[];
  /** Called once, when the box is made. */
  extensions(): Extension;
  onChange(text: string): void;
  /** For what no prop says, such as moving the cursor. */
  viewRef?: RefObject<EditorView | null>;
}

const fromOutside = Annotation.define<true>();

/** CodeMirror as a controlled input. Tab leaves the box, unless it accepts a completion. */
export function CodeBox(props: CodeBoxProps): ReactNode {
  const { value, invalid, readOnly, className = "", diagnostics } = props;
  const parent = useRef<HTMLDivElement>(null);
  const ownRef = useRef<EditorView>(null);
  const view = props.viewRef ?? ownRef;
  const report = useEffectEvent((text: string) => props.onChange(text));

  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: value,
        extensions: [
          props.extensions(),
          codeTheme,
          history(),
          closeBrackets(),
          bracketMatching(),
          showPlaceholder(props.placeholder ?? ""),
          tooltips({ position: "fixed" }),
          keymap.of([
            { key: "Tab", run: acceptCompletion },
            ...closeBracketsKeymap,
            // Escape and Ctrl+Enter belong to the editor around the box.
            ...defaultKeymap.filter(({ key }) => key !== "Escape" && key !== "Mod-Enter"),
            ...historyKeymap,
          ]),
          EditorState.readOnly.of(readOnly),
          EditorView.contentAttributes.of({ id: props.id, "aria-label": props.label, tabindex: "0" }),
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            const typed = docChanged && !transactions.some((change) => change.annotation(fromOutside));
            if (typed) report(state.doc.toString());
          }),
        ],
      }),
  );

  useLayoutEffect(() => {
    view.current = create();
    return () => view.current?.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === value) return;
    const changes = { from: 0, to: editor.state.doc.length, insert: value };
    editor.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [view, value]);

  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const within = (diagnostics ?? []).filter(({ from, to }) => from >= 0 && to <= editor.state.doc.length);
    editor.dispatch(setDiagnostics(editor.state, within));
  }, [view, diagnostics]);

  useEffect(() => {
    // Escape closes an open list and nothing else. A dialog around the box would hear of the key first.
    function closeList(event: KeyboardEvent): void {
      if (event.key !== "Escape" || !view.current?.hasFocus) return;
      if (completionStatus(view.current.state) === "active") event.stopPropagation();
      closeCompletion(view.current);
    }
    addEventListener("keydown", closeList, true);
    return () => removeEventListener("keydown", closeList, true);
  }, [view]);

  return <div ref={parent} className={`input code-box ${className}`} data-invalid={invalid} />;
}

import type { SqlOptions } from "@casement/sql";
import type { Topology } from "@casement/topology";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { useMutation, useQuery } from "@tanstack/react-query";
import { BookOpen, Download, FolderOpen, Undo2, Workflow } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { api } from "../../../api/index.ts";
import {
  Badge,
  Button,
  Dialog,
  download,
  EmptyState,
  errorMessage,
  FileButton,
  Menu,
  MenuItem,
  Spinner,
  toastError,
} from "../../../widgets/index.ts";
import { CodeBox } from "../code/code-box.tsx";
import { litClauses } from "./clauses.ts";
import { examples } from "./examples.ts";
import { needsOf } from "./needs.ts";
import { OutlineView } from "./outline-view.tsx";
import { Remarks } from "./remarks.tsx";
import { sqlLanguage } from "./sql-language.ts";
import { TableList } from "./table-list.tsx";
import { useCompiled } from "./use-compiled.ts";
import { readSqlFile, useKeptText } from "./use-kept-text.ts";
import { useLinks } from "./use-links.ts";
import "./sql.css";

interface WorkbenchProps {
  /** Of the topology that is added to. */
  topologyId?: string;
  description: string;
  /** The text, until something else has been typed. */
  starter: string;
  file?: File;
  options: SqlOptions;
  /** A setting, at the foot. */
  setting: ReactNode;
  /** The setting can be used. */
  isSettled: boolean;
  confirmLabel: string;
  onConfirm(topology: Topology, added: string[]): Promise<void> | void;
  onClose(): void;
}

/** The SQL on the left, and its drawing on the right. */
export function Workbench(props: WorkbenchProps): ReactNode {
  const { topologyId: id, file, options } = props;
  const { text, setText, replace, replaced, restore, isStored } = useKeptText(id ?? "new", props.starter);
  const { latest, drawn, isCurrent, functions, failure } = useCompiled(text, options);
  const view = useRef<EditorView>(null);
  const { lit, onCursor, onPoint, onPick } = useLinks(view, drawn?.text === text ? drawn : undefined);

  // A hint speaks of a node's form, and is shown there.
  const problems = useMemo(
    () => (latest?.text.trim() ? latest.problems.filter(({ severity }) => severity !== "hint") : []),
    [latest],
  );
  const wrong = useMemo(
    () =>
      drawn?.problems.filter(({ severity }) => severity === "error").flatMap(({ node }) => node ?? []) ?? [],
    [drawn],
  );
  const diagnostics = useMemo(
    () =>
      problems.map(({ from, to, severity, message, remedy }) => ({
        from,
        to,
        severity,
        message: `${message} ${remedy}`,
      })),
    [problems],
  );
  const files = useQuery({ queryKey: ["files", id], queryFn: () => api.files.list.query({ id }) }).data;
  const connections = useQuery({
    queryKey: ["connections"],
    queryFn: () => api.connections.list.query(),
  }).data;
  const needs = useMemo(() => {
    const added = latest?.topology?.nodes.filter((node) => latest.origins.has(node.id));
    return needsOf(added ?? [], { files, connections });
  }, [latest, files, connections]);

  const isReady = isCurrent && props.isSettled && Boolean(latest?.topology);
  const confirming = useMutation({
    mutationFn: async () => latest?.topology && props.onConfirm(latest.topology, [...latest.origins.keys()]),
  });
  const confirm = () => isReady && !confirming.isPending && confirming.mutate();
  const open = (chosen: File) => readSqlFile(chosen).then(replace, toastError);

  const openGiven = useEffectEvent(open);
  useEffect(() => {
    if (file) void openGiven(file);
    view.current?.focus();
  }, [file]);

  // The box is made once, and its extensions must see each render's values.
  const now = useRef({ confirm, functions, relations: latest?.relations ?? [] });
  now.current = { confirm, functions, relations: latest?.relations ?? [] };
  const extensions = () => [
    sqlLanguage(() => now.current),
    litClauses,
    Prec.high(keymap.of([{ key: "Mod-Enter", run: () => now.current.confirm() ?? true }])),
    EditorView.updateListener.of(
      ({ selectionSet, state }) => selectionSet && onCursor(state.selection.main.head),
    ),
  ];

  function goTo(anchor: number): void {
    view.current?.dispatch({ selection: { anchor: Math.min(anchor, text.length) }, scrollIntoView: true });
    view.current?.focus();
  }

  function insert(name: string): void {
    view.current?.dispatch(view.current.state.replaceSelection(name));
    view.current?.focus();
  }

  const onCanvas = latest?.relations.filter(({ kind }) => kind === "node") ?? [];
  const isStale = drawn !== latest;
  const footer = (
    <>
      <div className="row grow">{props.setting}</div>
      <span className="sql-kept">
        {isStored ? "Your SQL is kept in this browser." : "This browser can't keep your SQL. Download it."}
      </span>
      <Button onClick={props.onClose}>Close</Button>
      <Button variant="primary" disabled={!isReady} busy={confirming.isPending} onClick={confirm}>
        {props.confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog
      title="From SQL"
      description={props.description}
      footer={footer}
      appliesAtOnce
      onClose={props.onClose}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: "Open a file" does the same by keyboard */}
      <div
        className="sql-workbench"
        onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
        onDropCapture={(event) => {
          const [dropped] = event.dataTransfer.files;
          if (!dropped) return;
          event.preventDefault();
          event.stopPropagation();
          void open(dropped);
        }}
      >
        <div className="sql-text">
          <div className="row">
            <Menu
              trigger={
                <Button size="small" icon={BookOpen}>
                  Examples
                </Button>
              }
            >
              {examples.map(({ title, sql }) => (
                <MenuItem key={title} onSelect={() => replace(sql)}>
                  {title}
                </MenuItem>
              ))}
            </Menu>
            <FileButton size="small" icon={FolderOpen} accept=".sql,.ksql,.txt" onFile={open}>
              Open a file
            </FileButton>
            <Button size="small" icon={Download} onClick={() => download("query.sql", text)}>
              Download
            </Button>
            {replaced !== null && (
              <Button size="small" variant="ghost" icon={Undo2} onClick={restore}>
                Bring my SQL back
              </Button>
            )}
          </div>
          <CodeBox
            id="sql"
            label="SQL"
            className="sql-box"
            placeholder="Paste a query, or pick an example."
            value={text}
            readOnly={false}
            viewRef={view}
            diagnostics={diagnostics}
            extensions={extensions}
            onChange={setText}
          />
          <Remarks
            failure={confirming.error ? errorMessage(confirming.error) : failure}
            problems={problems}
            needs={needs}
            onGo={goTo}
          />
          {onCanvas.length > 0 && <TableList relations={onCanvas} onInsert={insert} />}
        </div>
        <section className="canvas sql-drawing" aria-label="Drawing" data-stale={isStale}>
          {drawn?.outline ? (
            <OutlineView outline={drawn.outline} lit={lit} wrong={wrong} onPoint={onPoint} onPick={onPick} />
          ) : latest || failure ? (
            <EmptyState icon={Workflow} title="The drawing appears here">
              Declare tables with CREATE TABLE, and end with a SELECT or an INSERT INTO.
            </EmptyState>
          ) : (
            <Spinner />
          )}
          {drawn?.outline && isStale && <Badge tone="warning">The last drawing that worked</Badge>}
        </section>
      </div>
    </Dialog>
  );
}

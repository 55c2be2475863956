import type { SampleRecord } from "@casement/engine";
import { createStore, type StoreApi } from "zustand";
import type { Tone } from "../widgets/index.ts";
import type { Point } from "./document/graph.ts";
import type { Attachment } from "./editor/actions.ts";

export type PickerRequest =
  /** `at` is a point on the screen. Without it, the new node follows the selection. */
  { purpose: "add"; at?: Point; attachment?: Attachment } | { purpose: "connect"; from: string };

export interface SampleEdit {
  node: string;
  /** What the dialog starts with. None, to paste a sample. */
  records: readonly SampleRecord[];
}

export interface WayMark {
  text: string;
  tone: Tone;
}

/** The part of the drawing that traced records passed. */
export interface LitWay {
  caption: string;
  /** By node id: what to say above its card. */
  nodes: ReadonlyMap<string, WayMark[]>;
  /** By edge id: how many of the records passed it, where there are several to count. */
  edges: ReadonlyMap<string, number | null>;
}

export type ComponentDialog =
  | { purpose: "create"; nodes: readonly string[] }
  /** `use` is the id of one of the topology's uses. */
  | { purpose: "save" | "update"; use: string }
  | { purpose: "library" };

/** What is open or marked on the screen. It is never saved. */
export interface ViewState {
  /** The edge that a node in hand would be put on. */
  dropEdge: string | null;
  way: LitWay | null;
  picker: PickerRequest | null;
  sampleEdit: SampleEdit | null;
  componentDialog: ComponentDialog | null;
  /** The note or frame whose text is being typed on the canvas. */
  typingIn: string | null;
  showShortcuts: boolean;
  showProblems: boolean;
  showCode: boolean;
  showLetters: boolean;
  /** "From SQL" is open, perhaps on a file. */
  sql: { file?: File } | null;
}

export type ViewStore = StoreApi<ViewState>;

export function createView(): ViewStore {
  return createStore<ViewState>(() => ({
    dropEdge: null,
    way: null,
    picker: null,
    sampleEdit: null,
    componentDialog: null,
    typingIn: null,
    showShortcuts: false,
    showProblems: false,
    showCode: false,
    showLetters: false,
    sql: null,
  }));
}

export function openPicker(view: ViewStore, picker: PickerRequest): void {
  view.setState({ picker });
}

export function showComponentDialog(view: ViewStore, componentDialog: ComponentDialog | null): void {
  view.setState({ componentDialog });
}

export function showShortcuts(view: ViewStore): void {
  view.setState({ showShortcuts: true });
}

export function showLetters(view: ViewStore, isShown = true): void {
  view.setState({ showLetters: isShown });
}

export function showSql(view: ViewStore, file?: File): void {
  view.setState({ sql: { file } });
}

export function setDropEdge(view: ViewStore, dropEdge: string | null): void {
  if (dropEdge !== view.getState().dropEdge) view.setState({ dropEdge });
}

import { type JsonObject, type NodeType, quote } from "@casement/topology";
import type { Remark } from "../model/range.ts";
import { Refusal } from "../model/refusal.ts";
import type { Column } from "../plan/expr.ts";
import type { DeclaredTable, Plan } from "../plan/plan.ts";
import type { Sketch, SketchNode } from "./sketch.ts";
import { fieldValue, newField, objectCode, remapped, type Stream, type Value } from "./stream.ts";

/** What the lowering of each step works with. */
export interface Context {
  sketch: Sketch;
  needed: ReadonlySet<Column>;
  /** The source of each table, which is drawn once. */
  sources: Map<DeclaredTable, Stream>;
  remark: Remark;
  lower(plan: Plan): Stream;
  isShared(plan: Plan): boolean;
}

export interface NewNode extends Pick<SketchNode, "onlyAdds"> {
  type: NodeType;
  name: string;
  config: JsonObject;
  locations: number[];
}

export function inputsFrom({ outlets }: Pick<Stream, "outlets">, port?: string): SketchNode["inputs"] {
  return outlets.map((from) => ({ from, port }));
}

/** The stream behind one more node, which is taken to leave its records as they are. */
export function through(stream: Stream, node: NewNode, { sketch }: Context): Stream {
  return { ...stream, outlets: [sketch.add({ ...node, inputs: inputsFrom(stream) })] };
}

/** Works the columns out into fields, with a map. */
export function materialise(stream: Stream, context: Context): Stream {
  const fields: string[] = [];
  const codes: [string, string][] = [];
  const stored = new Map<Value, Value>();
  for (const [{ name }, value] of stream.values) {
    if (stored.has(value)) continue;
    const { code, type, isNullable } = value.read([]);
    const field = newField(name, fields);
    codes.push([field, code]);
    stored.set(value, fieldValue([field], type, isNullable));
  }
  const locations = [...stored.keys()].flatMap((value) => value.locations ?? []);
  const node: NewNode = {
    type: "map",
    name: `${stream.name}_columns`,
    config: { value: objectCode(codes) },
    locations,
  };
  return {
    ...through(
      remapped(stream, (value) => stored.get(value)),
      node,
      context,
    ),
    fields,
    isBare: true,
  };
}

/** Events as a table that keeps each of them, duplicates included. */
export function asTable(stream: Stream, location: number, context: Context): Stream {
  if (stream.kind === "table") return stream;
  const isTwin = ({ type, config, inputs }: SketchNode) =>
    type === "latest" &&
    config.keep === "all" &&
    inputs.length === stream.outlets.length &&
    inputs.every(({ from }, index) => from === stream.outlets[index]);
  const node =
    context.sketch.nodes.find(isTwin) ??
    context.sketch.add({
      type: "latest",
      name: `${stream.name}_rows`,
      config: { keep: "all" },
      locations: [],
      inputs: inputsFrom(stream),
    });
  node.locations.push(location);
  return { ...stream, outlets: [node], kind: "table", time: undefined, isKeyed: false };
}

/** For a step that can't do without a clock. */
export function graceOf(
  stream: Stream,
  time: Value | undefined,
  step: { what: string; location: number },
  context: Context,
): number {
  const { what, location } = step;
  if (stream.kind === "table") {
    const remedy =
      "Read a table without a primary key, before any GROUP BY, top-N or join that can change its rows.";
    throw new Refusal(location, `${what} needs events, and these rows can change.`, remedy);
  }
  if (!stream.time || stream.time.value !== time) {
    const remedy = stream.time
      ? "Use the column that the table's option time names."
      : "Declare one, as in WITH (time = 'at', grace = '10s'), and use it before any join or GROUP BY.";
    throw new Refusal(location, `${what} must go by the time column of its rows.`, remedy);
  }
  if (stream.time.graceMs === null) {
    const lacking = [...stream.tables].flatMap((table) =>
      typeof table !== "string" && table.time && table.graceMs === null ? table.name : [],
    );
    const message = `${what} takes rows in the order of their time, and ${quote(lacking[0] ?? stream.name)} has no grace. A row that is out of order is dropped as late.`;
    context.remark(location, message, "Say how far out of order rows may be, as in WITH (grace = '10s').");
  }
  return stream.time.graceMs ?? 0;
}

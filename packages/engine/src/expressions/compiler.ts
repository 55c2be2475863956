import {
  type Ast,
  compileCondition,
  compileExpression,
  type Expression,
  getField,
  type Json,
  type JsonObject,
  type RecordAccess,
  setField,
} from "@casement/topology";
import type { WantedField } from "../decoding/places.ts";
import { decodeText } from "../decoding/text.ts";
import { noteCode } from "../decoding/text-codes.ts";
import { keyFromValue } from "../records/keys.ts";
import type { StreamRecord } from "../records/record.ts";
import type { KeyReader, Reader } from "./reader.ts";
import { type ScannedCondition, ScannedField, type ScannedParts, scannedCondition } from "./scanned.ts";
import type { Watch } from "./watch.ts";

/** Longer paths are followed in the decoded value of their first steps. */
const LONGEST_SCANNED_PATH = 8;

/** Gives each path that a topology reads one slot, so that a record's fields mean the same at every node. */
export class FieldSlots {
  private readonly byPath = new Map<string, WantedField>();
  private count = 0;

  of(path: readonly string[]): WantedField {
    const name = JSON.stringify(path);
    const field = this.byPath.get(name) ?? { slot: this.count++, path };
    this.byPath.set(name, field);
    return field;
  }

  /** Has the scanner give the code of the field's text too. */
  codeSlotOf(field: WantedField): number {
    field.codeSlot ??= this.count++;
    return field.codeSlot;
  }
}

const wholeRecord: RecordAccess<StreamRecord> = {
  field: (name) => (record) => getField(record.value, name),
  value: (record) => record.value,
  key: (record) => record.key,
  time: (record) => (Number.isNaN(record.timestamp) ? null : record.timestamp),
  headers: headersAsJson,
  partition: (record) => record.origin?.partition ?? null,
  offset: (record) => record.origin?.positionAt(record.index) ?? null,
  spellings: (record) => record.origin?.batch.spellings?.get(record.index),
};

function headersAsJson(record: StreamRecord): Json {
  const headers: JsonObject = {};
  for (const { name, value } of record.headers) {
    setField(headers, name, value === null ? null : decodeText(value, 0, value.length));
  }
  return headers;
}

/** Compiles one node's expressions, and notes the fields that they read. */
export class ExpressionCompiler {
  readonly fieldsRead = new Set<WantedField>();

  constructor(
    private readonly slots: FieldSlots,
    readonly watch: Watch,
  ) {}

  value(expression: Expression): Reader<Json> {
    return compileExpression(...this.prepare(expression));
  }

  /** The entries of a written-out object, to be read in turn. Null if the object as a whole is watched. */
  entries(expression: Expression): Reader<Json>[] | null {
    const [prepared, access] = this.prepare(expression);
    const { ast } = prepared;
    const readers = new Map<Ast, Reader<Json>>();
    let isWatched = false;
    const watch = (part: Ast, read: Reader<Json>) => {
      const watched = access.watch?.(part, read) ?? read;
      isWatched ||= part === ast && watched !== read;
      readers.set(part, watched);
      return watched;
    };
    compileExpression(prepared, { ...access, watch });
    if (ast.kind !== "object" || isWatched) return null;
    return ast.entries.map(({ value }) => readers.get(value) as Reader<Json>);
  }

  /** `match` gives the value of `$match`. */
  condition(expression: Expression, match?: Reader<Json>): Reader<boolean> {
    const [prepared, access] = this.prepare(expression);
    return compileCondition(prepared, { ...access, match });
  }

  /** With no expression, it reads the record's own key. */
  key(expression: Expression | null): KeyReader {
    if (expression === null) return (record) => record.keyToLookUp();
    const read = this.keyValue(expression);
    return (record) => keyFromValue(read(record));
  }

  /** As `value`, for a value that is about to be looked up as a key. */
  keyValue(expression: Expression): Reader<Json> {
    const read = this.value(expression);
    const field = this.keyFieldOf(expression);
    if (field === null) return read;
    const [slot, codeSlot] = [field.slot, this.slots.codeSlotOf(field)];
    return (record) => {
      const value = read(record);
      const { fields } = record;
      const code = codeSlot < fields.length ? fields[codeSlot] : undefined;
      if (code !== undefined) noteCode(fields[slot] as string, code as number);
      return value;
    };
  }

  /** The field that holds the expression's value. Null unless it is a plain one. */
  fieldOf(expression: Expression): WantedField | null {
    const path = pathOf(expression.ast);
    return path && this.slots.of(path);
  }

  /** As `fieldOf`, and also for a list of that field alone, which is how a key lets null be a group. */
  keyFieldOf(expression: Expression): WantedField | null {
    const { ast } = expression;
    const only = ast.kind === "list" && ast.items.length === 1 ? ast.items[0] : undefined;
    return this.fieldOf({ ...expression, ast: only ?? ast });
  }

  /** Has a top-level field scanned that no expression may name, and gives its slot. */
  scanField(name: string): number {
    const field = this.slots.of([name]);
    this.fieldsRead.add(field);
    return field.slot;
  }

  /** For an expression that has been compiled. Null unless it is a plain field. */
  scannedField(expression: Expression): ScannedField | null {
    return this.partsOf(expression).field(expression.ast);
  }

  /** Likewise for a condition. */
  scannedCondition(expression: Expression): ScannedCondition | null {
    return scannedCondition(expression.ast, this.partsOf(expression));
  }

  private partsOf(expression: Expression): ScannedParts {
    const fits = (part: Ast) => this.watch.fitsOf(expression, part);
    const field = (part: Ast) => {
      const path = pathOf(part);
      return path && new ScannedField(this.slots.of(path).slot, fits(part));
    };
    return { field, fits };
  }

  private prepare(expression: Expression): [Expression, RecordAccess<StreamRecord>] {
    let isNested = false;
    const ast = joinPaths(expression.ast, (path) => {
      this.fieldsRead.add(this.slots.of(path));
      isNested ||= path.length > 1;
    });
    const access = { ...wholeRecord, watch: this.watch.hookFor(expression), gaveUp: this.watch.gaveUp };
    // The scanner knows only exact names. Where one gives null, the expression looks for others in the decoded value.
    if (expression.ignoreCase)
      return [
        expression,
        isNested ? access : { ...access, field: (name) => fieldReader(this.slots.of([name])) },
      ];
    const field = (name: string) => fieldReader(this.slots.of(JSON.parse(name)));
    return [
      { ...expression, ast },
      { ...access, field },
    ];
  }
}

export function valueAtPath(value: Json, path: readonly string[]): Json {
  return path.reduce(getField, value);
}

function fieldReader({ slot, path }: WantedField): Reader<Json> {
  return (record) => {
    const { fields } = record;
    const scanned = slot < fields.length ? fields[slot] : undefined;
    if (scanned !== undefined) return scanned;
    return path.length === 1 ? getField(record.value, path[0] as string) : valueAtPath(record.value, path);
  };
}

export function pathsReadBy(expression: Expression): string[][] {
  const paths: string[][] = [];
  joinPaths(expression.ast, (path) => paths.push(path));
  return paths;
}

function pathOf(ast: Ast): string[] | null {
  if (ast.kind === "field") return [ast.name];
  if (ast.kind !== "member") return null;
  const parent = pathOf(ast.object);
  return parent && parent.length < LONGEST_SCANNED_PATH ? [...parent, ast.name] : null;
}

/** Turns `user.country` into one field, named by its path as JSON, so that `user` need not be decoded. */
function joinPaths(ast: Ast, found: (path: string[]) => void): Ast {
  const path = pathOf(ast);
  if (path) {
    found(path);
    return { kind: "field", name: JSON.stringify(path), from: ast.from, to: ast.to };
  }
  const join = (part: Ast) => joinPaths(part, found);
  switch (ast.kind) {
    case "list":
      return { ...ast, items: ast.items.map(join) };
    case "object":
      return { ...ast, entries: ast.entries.map(({ name, value }) => ({ name, value: join(value) })) };
    case "lambda":
      return { ...ast, body: join(ast.body) };
    case "member":
      return { ...ast, object: join(ast.object) };
    case "index":
      return { ...ast, object: join(ast.object), index: join(ast.index) };
    case "unary":
      return { ...ast, operand: join(ast.operand) };
    case "binary":
      return { ...ast, left: join(ast.left), right: join(ast.right) };
    case "conditional":
      return { ...ast, test: join(ast.test), whenTrue: join(ast.whenTrue), whenFalse: join(ast.whenFalse) };
    case "call":
      return { ...ast, args: ast.args.map(join) };
    case "item":
    case "literal":
    case "field":
    case "variable":
      return ast;
  }
}

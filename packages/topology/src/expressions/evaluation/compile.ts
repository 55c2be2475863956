import { isDecimal } from "../../values/json/decimal.ts";
import {
  getField,
  getFieldIgnoringCase,
  type Json,
  type JsonObject,
  setField,
} from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { bindFunction, findFunction } from "../functions/index.ts";
import {
  arithmeticOperators,
  boundedValue,
  comparisonOperators,
  isIn,
  negate,
  sizeOf,
} from "../operators.ts";
import { type Ast, type Expression, itemCallOf, type Lambda, type VariableName } from "../syntax/ast.ts";
import { cellsAskedForText, type Spelling, textOfCell } from "./cells.ts";
import { Work, weighedParts, workPerItem } from "./work.ts";

type Reader<R> = (record: R) => Json;

/** How compiled expressions read a record of the caller's own type, which lets the caller decode lazily. */
export interface RecordAccess<R> {
  /** Called once per field at compile time. The reader gives null for a missing field. */
  field(name: string): Reader<R>;
  value: Reader<R>;
  key: (record: R) => string | null;
  time: (record: R) => number | null;
  headers: Reader<R>;
  partition: Reader<R>;
  offset: Reader<R>;
  /** In a step of a pattern: what the attempt has so far. */
  match?: Reader<R>;
  /** Is told when a function of items has gone past its limits, and so gives null. */
  gaveUp?(record: R): void;
  /** Of the row that the record came from, if it did. */
  spellings?: (record: R) => readonly Spelling[] | undefined;
  /** Is offered the reader of each part of an expression, and may put another in its place. */
  watch?(part: Ast, read: Reader<R>): Reader<R>;
}

/** Compiles to closures, never to source text, so nothing that a user writes runs as code. */
export function compileExpression<R>(expression: Expression, access: RecordAccess<R>): Reader<R> {
  return compile(expression.ast, {
    access,
    ignoreCase: expression.ignoreCase,
    cells: cellsAskedForText(expression),
    items: [],
    work: new Work(),
    weighed: weighedParts(expression.ast),
  });
}

/** All but `true` is false. */
export function compileCondition<R>(expression: Expression, access: RecordAccess<R>): (record: R) => boolean {
  const read = compileExpression(expression, access);
  return (record) => read(record) === true;
}

interface Scope<R> {
  access: RecordAccess<R>;
  ignoreCase: boolean;
  cells: Map<Ast, string>;
  /** The item that each lambda is at, by its level. */
  items: Json[];
  work: Work;
  weighed: Set<Ast>;
}

function compile<R>(ast: Ast, scope: Scope<R>): Reader<R> {
  const typed = compilePart(ast, scope);
  const cell = scope.cells.get(ast);
  const read: Reader<R> =
    cell === undefined
      ? typed
      : (record) => textOfCell(typed(record), cell, scope.access.spellings?.(record));
  const watched = scope.access.watch?.(ast, read) ?? read;
  return scope.weighed.has(ast) ? (record) => scope.work.weigh(watched(record)) : watched;
}

function compilePart<R>(ast: Ast, scope: Scope<R>): Reader<R> {
  const inner = (part: Ast) => compile(part, scope);
  const readField = scope.ignoreCase ? getFieldIgnoringCase : getField;
  switch (ast.kind) {
    case "literal": {
      const { value } = ast;
      return () => value;
    }
    case "list": {
      const items = ast.items.map(inner);
      return (record) => boundedValue(items.map((item) => item(record)));
    }
    case "object": {
      const entries = ast.entries.map(({ name, value }) => ({ name, read: inner(value) }));
      // A copy of this is quicker than adding the fields one by one.
      const template: JsonObject = Object.fromEntries(entries.map(({ name }) => [name, null]));
      return (record) => {
        const object = { ...template };
        for (const { name, read } of entries) setField(object, name, read(record));
        return boundedValue(object);
      };
    }
    case "lambda":
      return inner(ast.body);
    case "item": {
      const [{ items }, { level }] = [scope, ast];
      return () => items[level] ?? null;
    }
    case "field": {
      const { name } = ast;
      const exact = scope.access.field(name);
      const { value } = scope.access;
      return scope.ignoreCase ? (record) => exact(record) ?? readField(value(record), name) : exact;
    }
    case "variable":
      return variable(ast.name, scope.access);
    case "member": {
      const [object, name] = [inner(ast.object), ast.name];
      return (record) => readField(object(record), name);
    }
    case "index": {
      const [object, index] = [inner(ast.object), inner(ast.index)];
      return (record) => {
        const [whole, at] = [object(record), index(record)];
        if (typeof at === "string") return readField(whole, at);
        return typeof at === "number" && Array.isArray(whole) ? (whole[at] ?? null) : null;
      };
    }
    case "unary": {
      const operand = inner(ast.operand);
      return ast.operator === "!"
        ? (record) => operand(record) !== true
        : (record) => negate(operand(record));
    }
    case "binary":
      return binary(ast, inner(ast.left), inner(ast.right));
    case "conditional": {
      const [test, whenTrue, whenFalse] = [inner(ast.test), inner(ast.whenTrue), inner(ast.whenFalse)];
      return (record) => (test(record) === true ? whenTrue(record) : whenFalse(record));
    }
    case "call": {
      const itemCall = itemCallOf(ast);
      if (itemCall) return overItems(ast.name, inner(itemCall.list), itemCall.lambda, scope);
      return call(bindFunction(ast.name, ast.args), ast.args.map(inner));
    }
  }
}

function overItems<R>(name: string, readList: Reader<R>, lambda: Lambda, scope: Scope<R>): Reader<R> {
  const entry = findFunction(name);
  if (!entry || !("overItems" in entry)) throw new Error(`${name} is no function of items`);
  const { items, work, access } = scope;
  const [body, cost] = [compile(lambda.body, scope), workPerItem(lambda)];
  const run = (list: Json[], record: R) => {
    let built = 0;
    return entry.overItems(list, (item) => {
      work.spend(cost);
      items[lambda.level] = item;
      const result = body(record);
      if (lambda.isCondition) return result;
      const size = sizeOf(result);
      built += size;
      if (built > limits.textLength) work.giveUp();
      work.spend(size);
      return result;
    });
  };
  return (record) => {
    const list = readList(record);
    if (!Array.isArray(list)) return entry.returns === "boolean" ? false : null;
    const result = lambda.level > 0 ? run(list, record) : work.limited(() => run(list, record));
    if (result === undefined) access.gaveUp?.(record);
    return result ?? null;
  };
}

function variable<R>(name: VariableName, access: RecordAccess<R>): Reader<R> {
  const readers: Record<VariableName, Reader<R>> = {
    $key: access.key,
    $time: access.time,
    $value: (record) => boundedValue(access.value(record)),
    $headers: access.headers,
    $partition: access.partition,
    $offset: access.offset,
    $match: access.match ?? (() => null),
  };
  return readers[name];
}

function binary<R>(ast: Extract<Ast, { kind: "binary" }>, left: Reader<R>, right: Reader<R>): Reader<R> {
  const { operator } = ast;
  switch (operator) {
    case "&&":
      return (record) => left(record) === true && right(record) === true;
    case "||":
      return (record) => left(record) === true || right(record) === true;
    case "??":
      return (record) => left(record) ?? right(record);
    case "in": {
      const members = plainMembers(ast.right);
      return members ? (record) => members.has(left(record)) : (record) => isIn(left(record), right(record));
    }
    default: {
      const apply = { ...arithmeticOperators, ...comparisonOperators }[operator];
      return (record) => apply(left(record), right(record));
    }
  }
}

/** A written-out list as a set, unless it has a number so long that it can be equal without being identical. */
function plainMembers(list: Ast): Set<Json> | null {
  if (list.kind !== "list") return null;
  const members = new Set<Json>();
  for (const item of list.items) {
    if (item.kind !== "literal" || typeof item.value === "bigint" || isDecimal(item.value)) return null;
    if (typeof item.value === "number" && Math.abs(item.value) > Number.MAX_SAFE_INTEGER) return null;
    members.add(item.value);
  }
  return members;
}

function call<R>(run: (...args: Json[]) => Json, args: Reader<R>[]): Reader<R> {
  const [first, second] = args;
  if (first && args.length === 1) return (record) => run(first(record));
  if (first && second && args.length === 2) return (record) => run(first(record), second(record));
  return (record) => run(...args.map((arg) => arg(record)));
}

import {
  type Ast,
  cellsAskedForText,
  childrenOf,
  type Expression,
  isDecimal,
  itemCallOf,
  type Numeric,
  weighedParts,
  workPerItem,
} from "@casement/topology";
import { doubleLiteral, stringLiteral } from "../java/literals.ts";
import { javaFunctions } from "./functions.ts";
import { watchOf } from "./watched.ts";

/** How tightly a piece of Java binds, which decides where brackets are needed. */
const binding = { conditional: 0, or: 1, and: 2, tight: 3 };

interface Java {
  code: string;
  /** A primitive `boolean`. All else is a JSON value as an `Object`. */
  isBoolean: boolean;
  binds: number;
}

const operators = {
  "+": "plus",
  "-": "minus",
  "*": "times",
  "/": "divide",
  "%": "remainder",
  "??": "coalesce",
};
const comparisons = {
  "==": "equal",
  "!=": "!equal",
  "<": "less",
  "<=": "atMost",
  ">": "greater",
  ">=": "atLeast",
  in: "isIn",
};
const givesBoolean = new Set(["contains", "startsWith", "endsWith", "matches"]);

/** Java that computes the expression's value from a variable `event`. */
export function valueCode(expression: Expression): string {
  return translate(expression.ast, expression).code;
}

/** Java that is true when the expression is. */
export function conditionCode(expression: Expression): string {
  return condition(translate(expression.ast, expression), binding.conditional);
}

export function negatedCode(expression: Expression): string {
  return `!${condition(translate(expression.ast, expression), binding.tight)}`;
}

export function lambdaCode(expression: Expression): string {
  return `event -> ${valueCode(expression)}`;
}

export function predicateCode(expression: Expression): string {
  return `event -> ${conditionCode(expression)}`;
}

const knownCells = new WeakMap<Expression, Map<Ast, string>>();

function cellsOf(expression: Expression): Map<Ast, string> {
  const cells = knownCells.get(expression) ?? cellsAskedForText(expression);
  knownCells.set(expression, cells);
  return cells;
}

const knownWeighed = new WeakMap<Expression, Set<Ast>>();

function translate(ast: Ast, expression: Expression): Java {
  const weighed = knownWeighed.get(expression) ?? weighedParts(expression.ast);
  knownWeighed.set(expression, weighed);
  const java = translateWatched(ast, expression);
  return weighed.has(ast) ? call("$work.weigh", [java.code]) : java;
}

/** A part of an expression, passed through the node's `Watch` if it is a field or could have the wrong type. */
function translateWatched(ast: Ast, expression: Expression): Java {
  const watch = watchOf(expression);
  const { field, rooted, operand, use } = watch?.guards.get(ast) ?? {};
  const watching = (method: string, ...args: string[]) =>
    call(`${watch?.variable}.${method}`, ["event", ...args]);
  const plain = field
    ? watching("field", ...field.path.map(stringLiteral))
    : (translateWatchedOperation(ast, expression) ?? translatePlain(ast, expression));
  const typed = rooted
    ? watching(
        "rooted",
        translatePlain(rooted.root, expression).code,
        plain.code,
        ...rooted.field.path.map(stringLiteral),
      )
    : plain;
  const cell = cellsOf(expression).get(ast);
  const read = cell === undefined ? typed : call("event.textOfCell", [typed.code, stringLiteral(cell)]);
  if (!operand || !use) return read;
  const name = stringLiteral(operand.name);
  if (use.demand.rule === "unmixed" || use.demand.rule === "invalid")
    return watching(use.demand.rule, name, read.code);
  if (use.demand.rule !== "types") return read;
  if (use.demand.ofNumbers) return watching("numbers", name, read.code);
  const types = use.demand.types.map((type) => `Type.${type.toUpperCase()}`);
  const isPlainField =
    read === typed && ast.kind === "field" && ast.name === operand.name && types.length === 1;
  return isPlainField ? watching("field", name, ...types) : watching("expect", name, read.code, ...types);
}

/** An operation that the `Watch` must see whole: one on two operands of unknown types, or a conversion. */
function translateWatchedOperation(ast: Ast, expression: Expression): Java | undefined {
  const watch = watchOf(expression);
  if (!watch) return undefined;
  const named = (operand: Ast) => [
    stringLiteral(watch.guards.get(operand)?.operand?.name ?? ""),
    translate(operand, expression).code,
  ];
  const [first, second] = childrenOf(ast);
  const rule = first && watch.guards.get(first)?.use?.demand.rule;
  if (ast.kind === "call" && first && rule === "readable") {
    const conversion = javaFunctions[ast.name]?.method.replace(".", "::");
    return call(`${watch.variable}.converted`, ["event", ...named(first), conversion]);
  }
  const secondRule = second && watch.guards.get(second)?.use?.demand.rule;
  if (first && second && (secondRule === "searched" || secondRule === "index")) {
    const operands = [translate(first, expression).code, ...named(second)];
    return secondRule === "index"
      ? call(`${watch.variable}.indexed`, ["event", ...operands])
      : call(`${watch.variable}.searched`, ["event", "Text::contains", ...operands], true);
  }
  if (ast.kind !== "binary") return undefined;
  const { operator, left, right } = ast;
  if (operator === "??" && right.kind !== "literal") {
    return call("Watch.orElse", [
      translate(left, expression).code,
      `() -> ${translate(right, expression).code}`,
    ]);
  }
  if (rule === "searched")
    return call(`${watch.variable}.isIn`, ["event", ...named(left), translate(right, expression).code], true);
  if (rule !== "alike") return undefined;
  const operands = [...named(left), ...named(right)];
  if (operator === "==" || operator === "!=")
    return call(`${operator === "!=" ? "!" : ""}${watch.variable}.equal`, ["event", ...operands], true);
  if (operator === "+") return call(`${watch.variable}.plus`, ["event", ...operands]);
  const comparison = `Values::${comparisons[operator as keyof typeof comparisons]}`;
  return call(`${watch.variable}.compare`, ["event", comparison, ...operands], true);
}

function translatePlain(ast: Ast, expression: Expression): Java {
  const { ignoreCase } = expression;
  const part = (inner: Ast): Java => translate(inner, expression);
  const code = (inner: Ast): string => part(inner).code;
  const member = ignoreCase ? "memberIgnoringCase" : "member";
  switch (ast.kind) {
    case "literal":
      return tight(literal(ast.value), typeof ast.value === "boolean");
    case "list":
      return call("list", ast.items.map(code));
    case "object":
      return call(
        "object",
        ast.entries.flatMap(({ name, value }) => [stringLiteral(name), code(value)]),
      );
    case "lambda": {
      const method = ast.isCondition ? "test" : "value";
      return call(`$work.${method}`, [String(workPerItem(ast)), `$item${ast.level} -> ${code(ast.body)}`]);
    }
    case "item":
      return tight(`$item${ast.level}`, false);
    case "field":
      return call(ignoreCase ? "event.fieldIgnoringCase" : "event.field", [stringLiteral(ast.name)]);
    case "variable":
      return call(`event.${ast.name.slice(1)}`, []);
    case "member":
      return call(member, [code(ast.object), stringLiteral(ast.name)]);
    case "index":
      return call(member, [code(ast.object), code(ast.index)]);
    case "unary":
      if (ast.operator === "!") return tight(`!${condition(part(ast.operand), binding.tight)}`, true);
      return call("negate", [code(ast.operand)]);
    case "binary":
      return binary(ast.operator, part(ast.left), part(ast.right));
    case "conditional": {
      const [whenTrue, whenFalse] = [part(ast.whenTrue), part(ast.whenFalse)];
      return {
        code: `${condition(part(ast.test), binding.or)} ? ${bracketed(whenTrue, binding.or)} : ${whenFalse.code}`,
        isBoolean: whenTrue.isBoolean && whenFalse.isBoolean,
        binds: binding.conditional,
      };
    }
    case "call": {
      const entry = javaFunctions[ast.name];
      if (!entry) throw new Error(`The function ${ast.name} has no Java form.`);
      const itemCall = itemCallOf(ast);
      if (itemCall?.lambda.level === 0) {
        const watch = watchOf(expression);
        const onGivingUp = watch ? `() -> ${watch.variable}.gaveUp(event)` : "() -> {}";
        const run = `($list, $work) -> ${entry.method}($list, ${code(itemCall.lambda)})`;
        return call("Work.limited", [code(itemCall.list), run, onGivingUp]);
      }
      const defaults = entry.defaults?.slice(ast.args.length) ?? [];
      return call(entry.method, [...ast.args.map(code), ...defaults], givesBoolean.has(ast.name));
    }
  }
}

function binary(operator: Extract<Ast, { kind: "binary" }>["operator"], left: Java, right: Java): Java {
  if (operator === "&&" || operator === "||") {
    const binds = operator === "&&" ? binding.and : binding.or;
    return {
      code: `${condition(left, binds)} ${operator} ${condition(right, binds)}`,
      isBoolean: true,
      binds,
    };
  }
  return call({ ...operators, ...comparisons }[operator], [left.code, right.code], operator in comparisons);
}

function literal(value: null | boolean | Numeric | string): string {
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value === "number") return doubleLiteral(value);
  if (typeof value === "bigint") return `bigInteger("${value}")`;
  if (isDecimal(value)) return `Convert.toNumber("${value.digits}")`;
  return value === null ? "NULL" : String(value);
}

function condition(java: Java, atLeast: number): string {
  return java.isBoolean ? bracketed(java, atLeast) : `isTrue(${java.code})`;
}

function bracketed(java: Java, atLeast: number): string {
  return java.binds < atLeast ? `(${java.code})` : java.code;
}

function call(method: string, args: (string | undefined)[], isBoolean = false): Java {
  return tight(`${method}(${args.join(", ")})`, isBoolean);
}

function tight(code: string, isBoolean: boolean): Java {
  return { code, isBoolean, binds: binding.tight };
}

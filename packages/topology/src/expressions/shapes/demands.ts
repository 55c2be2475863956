import { typeOf, type ValueType } from "../functions/function.ts";
import { findFunction } from "../functions/index.ts";
import { type Ast, childrenOf } from "../syntax/ast.ts";
import { shapeOfExpression } from "./expression-shape.ts";
import { unknownShape } from "./shape.ts";

/** What an operator, a function or an option asks of one operand. Null is never the wrong type. */
export type Demand =
  /** One of these types. The first is the one to convert to. `ofNumbers`: a list's items must be numbers. */
  | { rule: "types"; types: readonly ValueType[]; ofNumbers?: true }
  /** The type of the other operand. With `ordered`, both must be numbers or both text. */
  | { rule: "alike"; ordered: boolean }
  /** Numbers only, or text only. */
  | { rule: "unmixed" }
  /** What is looked for: text in text, and in a list the type of one of its items. */
  | { rule: "searched" }
  /** A number for a list, and text for an object. */
  | { rule: "index" }
  /** Text that the function can read. */
  | { rule: "readable" }
  /** Nothing: every value that gets here is counted. */
  | { rule: "invalid" };

export type TypeOfPart = (part: Ast) => ValueType | "any";

const types = (...accepted: ValueType[]): Demand => ({ rule: "types", types: accepted });
export const condition = types("boolean");
export const number = types("number");
export const object = types("object");
const text = types("text");

/** By the name of a function's parameter, or by `function.parameter` where that differs. Null takes anything. */
export const parameterDemands: Record<string, Demand | null> = {
  ...Object.fromEntries(
    ["number", "digits", "base", "exponent", "start", "end"].map((name) => [name, number]),
  ),
  ...Object.fromEntries(["text", "part", "replacement", "separator", "filler"].map((name) => [name, text])),
  ...Object.fromEntries(["value", "values", "regex", "pattern", "zone", "unit"].map((name) => [name, null])),
  ...Object.fromEntries(["x", "y", "lat1", "lon1", "lat2", "lon2"].map((name) => [name, number])),
  // A lambda makes its own demand.
  itemcondition: null,
  itemvalue: null,
  url: text,
  name: text,
  characters: text,
  reason: text,
  count: number,
  bits: number,
  length: number,
  group: number,
  numbers: types("number", "list"),
  time: types("number", "text"),
  textOrList: types("text", "list"),
  list: types("list"),
  object,
  "sum.list": { rule: "types", types: ["list"], ofNumbers: true },
  "startsWith.start": text,
  "endsWith.end": text,
  "contains.part": { rule: "searched" },
  "number.value": { rule: "readable" },
  "boolean.value": { rule: "readable" },
  "invalid.value": { rule: "invalid" },
};

/** What can be told of each part's type without a record. */
export function staticTypes(): TypeOfPart {
  const known = new Map<Ast, ValueType | "any">();
  const typeOfPart: TypeOfPart = (part) => {
    // A long sum asks for each of its beginnings, which are therefore remembered.
    const type =
      known.get(part) ??
      (part.kind === "binary" && part.operator === "+"
        ? (childrenOf(part).map(typeOfPart).find(isOrdered) ?? "any")
        : shapeOfExpression(part, { value: unknownShape, ignoreCase: false }).type);
    known.set(part, type);
    return type;
  };
  return typeOfPart;
}

const isOrdered = (type: ValueType | "any") => type === "number" || type === "text";

/**
 * The type that two operands should both have. Text that stands for a number is far commoner than the reverse,
 * so the number is taken to be right.
 */
export function sharedType(a: ValueType, b: ValueType, ordered: boolean): ValueType {
  const ranking: ValueType[] = ordered ? ["number", "text"] : ["number", "boolean", "text", "list", "object"];
  return ranking.find((type) => type === a || type === b) ?? "number";
}

/** The operands of one part of an expression, each with what the part asks of it. */
export function demandsOf(part: Ast, typeOfPart: TypeOfPart): [Ast, Demand][] {
  switch (part.kind) {
    case "unary":
      return [[part.operand, part.operator === "!" ? condition : number]];
    case "conditional":
      return [[part.test, condition]];
    case "lambda":
      return part.isCondition ? [[part.body, condition]] : [];
    case "member":
      return [[part.object, object]];
    case "index":
      return demandsOfIndex(part, typeOfPart);
    case "binary":
      return demandsOfOperator(part, typeOfPart);
    case "call": {
      const params = findFunction(part.name)?.params ?? [];
      return part.args.flatMap((argument, index): [Ast, Demand][] => {
        const param = (params[index] ?? params.at(-1) ?? "").replace(/\W/g, "");
        const own = `${part.name}.${param}`;
        const demand = parameterDemands[own in parameterDemands ? own : param];
        return demand ? [[argument, demand]] : [];
      });
    }
    default:
      return [];
  }
}

function demandsOfIndex(part: Extract<Ast, { kind: "index" }>, typeOfPart: TypeOfPart): [Ast, Demand][] {
  const type = typeOfPart(part.index);
  if (isOrdered(type)) return [[part.object, type === "number" ? types("list") : object]];
  return [
    [part.object, types("list", "object")],
    [part.index, { rule: "index" }],
  ];
}

function demandsOfOperator(
  { operator, left, right }: Extract<Ast, { kind: "binary" }>,
  typeOfPart: TypeOfPart,
): [Ast, Demand][] {
  const both = (demand: Demand): [Ast, Demand][] => [
    [left, demand],
    [right, demand],
  ];
  if (operator === "??") return [];
  if (operator === "&&" || operator === "||") return both(condition);
  if (operator === "in") return demandsOfMembership(left, right);
  if ("-*/%".includes(operator)) return both(number);

  const ordered = operator !== "==" && operator !== "!=";
  const [a, b] = [typeOfPart(left), typeOfPart(right)];
  if (a === "null" || b === "null") return [];
  const [first, second = first] = [a, b].filter((type) => type !== "any");
  return both(first && second ? types(sharedType(first, second, ordered)) : { rule: "alike", ordered });
}

function demandsOfMembership(item: Ast, list: Ast): [Ast, Demand][] {
  const searched: [Ast, Demand] = [item, { rule: "searched" }];
  if (list.kind !== "list") return [searched, [list, types("list")]];
  const members = list.items.map((member) => (member.kind === "literal" ? typeOf(member.value) : "any"));
  const accepted = [...new Set(members)].filter((type) => type !== "null" && type !== "any");
  if (members.includes("any")) return [searched];
  return accepted.length === 0 ? [] : [[item, types(...accepted)]];
}

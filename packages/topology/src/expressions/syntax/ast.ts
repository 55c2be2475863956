import type { Numeric } from "../../values/json/decimal.ts";

/** An expression as it was written, and as it was understood. */
export interface Expression {
  text: string;
  /** A `$params.name` is a literal here, so no engine knows of parameters. */
  ast: Ast;
  /** Where it uses parameters: its text with their values written out. */
  inlined?: string;
  /** Set behind a CSV or TSV source: a name that no field has exactly is matched without regard to case. */
  ignoreCase: boolean;
  /** In a plan: the option that holds it, as a problem's `field` names it, and the side of a join that it sees. */
  place?: { option: string; input?: string };
}

export const variableNames = [
  "$key",
  "$time",
  "$value",
  "$headers",
  "$partition",
  "$offset",
  "$match",
] as const;
export type VariableName = (typeof variableNames)[number];

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "&&" | "||" | "??" | "in";

/**
 * Spellings are already reduced: `and`, `or`, `not`, `=` and `<>` are `&&`, `||`, `!`, `==` and `!=`;
 * `x not in y` is `!(x in y)`; `$value.a` and `$value["a"]` are the field `a`; `a["b"]` is the member `b`.
 */
export type Ast = AstShape & { from: number; to: number };

export type AstShape =
  | { kind: "literal"; value: null | boolean | Numeric | string }
  | { kind: "list"; items: Ast[] }
  /** No two entries have one name. */
  | { kind: "object"; entries: { name: string; value: Ast }[] }
  /** Only ever the second argument of a function of items. `level` counts the lambdas around it. */
  | { kind: "lambda"; level: number; body: Ast; isCondition: boolean }
  /** The parameter of the lambda at that level. */
  | { kind: "item"; level: number; name: string }
  /** A field of the record's value. */
  | { kind: "field"; name: string }
  | { kind: "variable"; name: VariableName }
  | { kind: "member"; object: Ast; name: string }
  /** A list's item by a number from 0, or an object's field by text. Anything else is null. */
  | { kind: "index"; object: Ast; index: Ast }
  | { kind: "unary"; operator: "!" | "-"; operand: Ast }
  | { kind: "binary"; operator: BinaryOperator; left: Ast; right: Ast }
  | { kind: "conditional"; test: Ast; whenTrue: Ast; whenFalse: Ast }
  /** `name` is spelt as in `expressionFunctions`, and the number of arguments has been checked. */
  | { kind: "call"; name: string; args: Ast[] };

export type Lambda = Extract<Ast, { kind: "lambda" }>;

/** The list and the lambda, if this is a call of a function of items. */
export function itemCallOf(ast: Ast): { list: Ast; lambda: Lambda } | null {
  const [list, lambda] = ast.kind === "call" ? ast.args : [];
  return list && lambda?.kind === "lambda" ? { list, lambda } : null;
}

export function childrenOf(ast: Ast): Ast[] {
  switch (ast.kind) {
    case "list":
      return ast.items;
    case "object":
      return ast.entries.map(({ value }) => value);
    case "lambda":
      return [ast.body];
    case "member":
      return [ast.object];
    case "index":
      return [ast.object, ast.index];
    case "unary":
      return [ast.operand];
    case "binary":
      return [ast.left, ast.right];
    case "conditional":
      return [ast.test, ast.whenTrue, ast.whenFalse];
    case "call":
      return ast.args;
    default:
      return [];
  }
}

export function findPart(ast: Ast, isWanted: (part: Ast) => boolean): Ast | undefined {
  let found: Ast | undefined;
  walkAst(ast, (part) => {
    if (found === undefined && isWanted(part)) found = part;
  });
  return found;
}

export function isMatchVariable(part: Ast): boolean {
  return part.kind === "variable" && part.name === "$match";
}

/** Calls `visit` on every part of an expression, parents first. */
export function walkAst(ast: Ast, visit: (part: Ast) => void): void {
  visit(ast);
  for (const child of childrenOf(ast)) walkAst(child, visit);
}

/** The names that lead to a field, as in `order.total`. Null for any other expression. */
export function pathOf(part: Ast): string[] | null {
  if (part.kind === "field") return [part.name];
  const parent = part.kind === "member" ? pathOf(part.object) : null;
  return part.kind === "member" && parent ? [...parent, part.name] : null;
}

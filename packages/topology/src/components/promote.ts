// Turns values that are written in options into parameters.

import { parseExpression } from "../expressions/parser/parse.ts";
import { type Ast, childrenOf } from "../expressions/syntax/ast.ts";
import { referencesInExpression } from "../expressions/syntax/parameters.ts";
import { claimId } from "../model/names.ts";
import { referenceTo, textsOf, withPlaceholdersOn, withTexts } from "../model/parameters.ts";
import type { Topology, TopologyNode } from "../model/topology.ts";
import { definitionOf } from "../nodes/index.ts";
import { activeOptions } from "../options/config.ts";
import { placeholderFor, takesPlaceholders } from "../options/parameters.ts";
import {
  isParameterValue,
  type ParameterValue,
  type ParameterValues,
  replaceReferences,
} from "../values/parameters.ts";

/** A value in a node's options that could be a parameter. */
export interface Literal {
  node: string;
  field: string;
  value: ParameterValue;
  /** Its place in an expression, and that expression. Without it, the value is the whole option. */
  within?: { from: number; to: number; text: string };
}

/** Whole options such as a size or a topic, and what expressions compare with. */
export function literalsOf(node: TopologyNode, parameters?: ParameterValues): Literal[] {
  const options = activeOptions(definitionOf(node).options, node.config).filter(takesPlaceholders);
  const whole = options.flatMap(({ name }): Literal[] => {
    const value = node.config[name] ?? null;
    return isParameterValue(value) && !String(value).includes("${")
      ? [{ node: node.id, field: name, value }]
      : [];
  });
  const compared = textsOf(node).flatMap(({ field, text, syntax }) => {
    const parsed = syntax === "expression" ? parseExpression(text, parameters) : null;
    return (
      (parsed?.ok ? comparedIn(parsed.expression.ast) : [])
        // The parser makes a literal of a parameter too.
        .filter(({ from, to }) => referencesInExpression(text.slice(from, to)).length === 0)
        .map(({ value, from, to }) => ({ node: node.id, field, value, within: { from, to, text } }))
    );
  });
  return [...whole, ...compared];
}

const comparisons = ["==", "!=", "<", "<=", ">", ">="];

function comparedIn(ast: Ast): { value: ParameterValue; from: number; to: number }[] {
  const compares = ast.kind === "binary" && comparisons.includes(ast.operator);
  return childrenOf(ast).flatMap((child) =>
    compares && child.kind === "literal" && child.value !== null
      ? [child as Ast & { value: ParameterValue }]
      : comparedIn(child),
  );
}

/** The topology does the same as before. `names` has the name that each literal got, which is the wanted one if that was free. */
export function withLiteralsPromoted(
  given: Topology,
  wanted: readonly (Literal & { name: string })[],
): { topology: Topology; names: string[] } {
  if (wanted.length === 0) return { topology: given, names: [] };
  const topology = withPlaceholdersOn(given);
  const taken = new Set(Object.keys(topology.parameters ?? {}));
  const literals = wanted.map((literal) => ({ ...literal, name: claimId(literal.name, taken) }));
  const nodes = topology.nodes.map((node) => {
    const own = literals.filter((literal) => literal.node === node.id);
    if (own.length === 0) return node;
    const edited = withTexts(node, ({ field, text }) => {
      const places = own.flatMap(({ within, name, ...literal }) =>
        within && literal.field === field ? { ...within, name } : [],
      );
      return replaceReferences(
        text,
        places.toSorted((a, b) => a.from - b.from),
        ({ name }) => referenceTo(name, "expression"),
      );
    });
    const whole = own.filter(({ within }) => !within).map(({ field, name }) => [field, placeholderFor(name)]);
    return { ...edited, config: { ...edited.config, ...Object.fromEntries(whole) } };
  });
  const values = Object.fromEntries(literals.map(({ name, value }) => [name, value]));
  return {
    topology: { ...topology, parameters: { ...topology.parameters, ...values }, nodes },
    names: literals.map(({ name }) => name),
  };
}

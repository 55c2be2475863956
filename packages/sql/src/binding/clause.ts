import type { Node } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import type { Expr } from "../plan/expr.ts";
import { wordsOf } from "../scalars/index.ts";
import { calledName, conjunctsOf, findNode, startOf } from "../syntax/tree.ts";
import { isAggregate } from "./aggregates.ts";
import type { Environment, Rows } from "./environment.ts";
import { Expressions, type Resolve } from "./expressions.ts";
import type { Names } from "./names.ts";
import { applyCondition, bindSubLink, type Host } from "./subqueries.ts";

export interface ClauseSetting {
  names: Names;
  rows: Rows;
  environment: Environment;
  /** Turns a value of FROM into what the clause sees of it, which after GROUP BY is its group. */
  see?(value: Expr, name: string): Expr;
  /** Is asked about each part first. */
  resolve?: Resolve;
  /** Why the clause can have no subquery, as a remedy. */
  withoutSubqueries?: string;
}

export function hasSubquery(node: Node): boolean {
  return findNode(node, (part) => "SubLink" in part) !== undefined;
}

/** Where expressions stand: what their names mean, and which rows their subqueries are joined to. */
export class Clause implements Host {
  readonly setting: ClauseSetting;
  readonly rows: Rows;
  readonly environment: Environment;
  readonly expressions = new Expressions((node) => this.setting.resolve?.(node) ?? this.#resolve(node));

  constructor(setting: ClauseSetting) {
    this.setting = setting;
    this.rows = setting.rows;
    this.environment = setting.environment;
  }

  column(words: string[], location: number): Expr | undefined {
    const field = this.setting.names.find(words, location);
    return field && this.see({ ...field.value, location }, words.join("."));
  }

  see(value: Expr, name: string): Expr {
    return this.setting.see?.(value, name) ?? value;
  }

  /** Conditions without a subquery go first, so that the joins for the others see fewer rows. */
  keep(condition: Node | undefined): void {
    const parts = conjunctsOf(condition);
    for (const part of parts.toSorted((a, b) => Number(hasSubquery(a)) - Number(hasSubquery(b))))
      applyCondition(part, this);
  }

  #resolve(node: Node): Expr | undefined {
    const { names, withoutSubqueries } = this.setting;
    if ("ColumnRef" in node) {
      const { fields, location = 0 } = node.ColumnRef;
      const words = wordsOf(fields);
      const value = this.column(words, location) ?? this.environment.outer?.(words, location);
      if (value) return value;
      throw names.unknown(words, location);
    }
    const refuse = (cause: string, remedy: string) => new Refusal(startOf(node), cause, remedy);
    if ("SubLink" in node) {
      if (withoutSubqueries) throw refuse("A subquery can't stand here.", withoutSubqueries);
      return bindSubLink(node.SubLink, this);
    }
    if ("FuncCall" in node && node.FuncCall.over)
      throw refuse("OVER can't be used here.", "Select it in a subquery, and use its result outside.");
    if (isAggregate(node))
      throw refuse("An aggregate can't be used here.", "Use HAVING, or work it out in a subquery.");
    if (calledName(node) === "unnest") throw refuse("UNNEST can't be used here.", "Put it in FROM.");
    return undefined;
  }
}

import type { AggregateDefinition, AggregateFunction } from "../aggregates/functions.ts";
import { aggregateFunctions } from "../aggregates/functions.ts";
import {
  condition,
  type Demand,
  demandsOf,
  number,
  object,
  staticTypes,
} from "../expressions/shapes/demands.ts";
import { type Ast, childrenOf, type Expression, isMatchVariable, pathOf } from "../expressions/syntax/ast.ts";
import { fieldExpression } from "../expressions/syntax/names.ts";
import type { PlanNode } from "../model/plan.ts";
import { expressionsOf, flowOf } from "../nodes/index.ts";
import { shortened } from "../problems/counters.ts";
import { textOfPart } from "./rewrite.ts";

const NAME_LENGTH = 80;
const REASON_LENGTH = 160;

/** One place in an expression that is watched. */
export interface Use {
  expression: Expression;
  part: Ast;
  /** What takes the part as its operand. Null for the whole expression. */
  parent: Ast | null;
}

/** Uses that share their counters, so that a record counts once for a field however often a node reads it. */
interface Subject<Place> {
  /** As it is written: `status`, `user.age`, `lower(name)`. */
  name: string;
  /** The side of a join that it is read on, or else "in". */
  input: string;
  uses: Place[];
}

export type OperandUse = Use & {
  demand: Demand;
  aggregate?: AggregateFunction;
  /** The field that the part is a step on the way to. */
  leadsTo?: FieldRead;
};
export type Operand = Subject<OperandUse>;
export type FieldRead = Subject<Use> & {
  path: string[];
  /** What each step but the last leads to, which must be an object: `a` and `a.b` for `a.b.c`. */
  owners: Operand[];
  /** The path starts at a lambda's item or at `$match`, whose name is its first step. It then has no owners. */
  isRooted?: true;
};

/** What to check as one part of an expression is worked out. */
export interface Guard {
  field?: FieldRead;
  /** A path from `root`, which is a lambda's item or `$match`. */
  rooted?: { field: FieldRead; root: Ast };
  operand?: Operand;
  use?: OperandUse;
}

/** The fields and operands of one node that either engine counts surprises for. */
export class Watchlist {
  readonly fields = new Map<string, FieldRead>();
  readonly operands = new Map<string, Operand>();
  private readonly guards = new Map<Expression, Map<Ast, Guard>>();
  private readonly typeOfPart = staticTypes();

  constructor(node: PlanNode) {
    const { aggregates, ranksBy } = flowOf(node);
    for (const expression of expressionsOf(node)) {
      this.guards.set(expression, new Map());
      const whole = { expression, part: expression.ast, parent: null };
      const aggregate = aggregates?.find(({ of }) => of === expression)?.fn;
      const isCondition = /^(?:\w+\[\d+\]\.)?(?:where|unless)$/.test(expression.place?.option ?? "");
      const demand = isCondition
        ? condition
        : aggregate && aggregateDemands[aggregateFunctions[aggregate].takes];
      if (demand) this.addOperand({ ...whole, demand, aggregate });
      else if (ranksBy?.includes(expression) || aggregates?.some(({ by }) => by === expression))
        this.addOperand({ ...whole, demand: { rule: "unmixed" } });
      this.visit(whole);
    }
  }

  guardsOf(expression: Expression): ReadonlyMap<Ast, Guard> {
    return this.guards.get(expression) ?? new Map();
  }

  private visit(use: Use): void {
    const { expression, part: parent } = use;
    const path = pathOf(parent);
    if (path) {
      const input = inputOf(expression);
      const key = `${input} ${path.join(".")}`;
      const field = this.fields.get(key) ?? { name: nameOf(use), input, path, owners: [], uses: [] };
      this.fields.set(key, field);
      field.uses.push(use);
      this.guardAt(use).field = field;
      this.addOwners(use, field);
      return;
    }
    if (use.parent?.kind !== "member") this.addRooted(use);
    // Any function of items can go past its limits, which must be counted.
    if (parent.kind === "lambda") this.guardAt(use);
    for (const [part, demand] of demandsOf(parent, this.typeOfPart))
      this.addOperand({ expression, part, parent, demand });
    for (const part of childrenOf(parent)) this.visit({ expression, part, parent });
  }

  private addRooted(use: Use): void {
    const steps: string[] = [];
    let root = use.part;
    for (; root.kind === "member"; root = root.object) steps.unshift(root.name);
    if (steps.length === 0 || (root.kind !== "item" && !isMatchVariable(root))) return;
    const path = [root.kind === "item" ? root.name : "$match", ...steps];
    const input = `${inputOf(use.expression)} item`;
    const key = `${input} ${path.join(".")}`;
    const field: FieldRead = this.fields.get(key) ?? {
      name: nameOf(use),
      input,
      path,
      owners: [],
      uses: [],
      isRooted: true,
    };
    this.fields.set(key, field);
    field.uses.push(use);
    this.guardAt(use).rooted = { field, root };
  }

  private addOperand(use: OperandUse): void {
    if (isAlwaysMet(use, this.typeOfPart(use.part))) return;
    const name = use.demand.rule === "invalid" ? reasonOf(use) : nameOf(use);
    Object.assign(this.guardAt(use), { operand: this.operandWith(use, name), use });
  }

  /** They get no guards, as a path is read in one go. Whoever reads it looks at them when it gives null. */
  private addOwners({ expression, part }: Use, field: FieldRead): void {
    let depth = field.path.length;
    for (let parent = part; parent.kind === "member"; parent = parent.object) {
      const use = { expression, part: parent.object, parent, demand: object, leadsTo: field };
      const name = shortened(field.path.slice(0, --depth).join("."), NAME_LENGTH);
      field.owners[depth - 1] = this.operandWith(use, name);
    }
  }

  private operandWith(use: OperandUse, name: string): Operand {
    const input = inputOf(use.expression);
    const operand = this.operands.get(`${input} ${name}`) ?? { name, input, uses: [] };
    this.operands.set(`${input} ${name}`, operand);
    operand.uses.push(use);
    return operand;
  }

  private guardAt({ expression, part }: Use): Guard {
    const guards = this.guards.get(expression);
    const guard = guards?.get(part) ?? {};
    guards?.set(part, guard);
    return guard;
  }
}

const aggregateDemands: Record<AggregateDefinition["takes"], Demand | null> = {
  numbers: number,
  ordered: { rule: "unmixed" },
  anything: null,
};

const watchlists = new WeakMap<PlanNode, Watchlist>();

export function watchlistOf(node: PlanNode): Watchlist {
  const watchlist = watchlists.get(node) ?? new Watchlist(node);
  watchlists.set(node, watchlist);
  return watchlist;
}

function isAlwaysMet({ demand, parent }: OperandUse, type: string): boolean {
  if (type === "any" || demand.rule === "invalid") return false;
  if (type === "null") return true;
  if (demand.rule === "types") return !demand.ofNumbers && demand.types.some((accepted) => accepted === type);
  // `contains` mostly looks for text in text, which is too common to watch for the sake of lists.
  if (demand.rule === "searched") return type === "text" && parent?.kind === "call";
  return demand.rule === "readable" ? type !== "text" : type === "number" || type === "text";
}

export function inputOf(expression: Expression): string {
  return expression.place?.input ?? "in";
}

function nameOf({ expression, part }: Use): string {
  const path = pathOf(part);
  return shortened(path ? fieldExpression(...path) : textOfPart(expression, part), NAME_LENGTH);
}

/** Calls of `invalid` share their counter if they give the same reason. */
function reasonOf(use: Use): string {
  const [reason = use.part] = use.parent ? childrenOf(use.parent) : [];
  return reason.kind === "literal" && typeof reason.value === "string"
    ? shortened(reason.value, REASON_LENGTH)
    : nameOf({ ...use, part: use.parent ?? use.part });
}

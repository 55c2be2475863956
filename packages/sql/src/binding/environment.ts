import type { SelectStmt } from "libpg-query";
import type { Expr } from "../plan/expr.ts";
import type { Plan, Relation } from "../plan/plan.ts";
import type { AsOf } from "../syntax/dialects.ts";

/** A table, a view or a query of WITH. */
export interface Readable extends Relation {
  name: string;
  processingTimes?: string[];
}

/** What a query can see around it. */
export interface Environment {
  /** Throws a `Refusal` for a name that there is none of. */
  relation(name: string, location: number): Readable;
  /** A column of a query that this one is a subquery of. */
  outer?(words: string[], location: number): Expr | undefined;
  /** Binds a subquery. It is passed in, as queries and their parts contain each other. */
  query(select: SelectStmt, environment: Environment): Relation;
  asOf: ReadonlyMap<number, AsOf>;
}

/** The plan that a clause's expressions are worked out over. A subquery in one of them adds a join to it. */
export interface Rows {
  plan: Plan;
}

export const sqlLimits = {
  /** Characters of the whole text. */
  length: 200_000,
  /** Parentheses inside each other. */
  nesting: 50,
  /** Levels of a statement's parse tree, of which an operator takes two. */
  treeDepth: 500,
  /** Parts of an expression, with each repeat that its translation needs. */
  expressionParts: 20_000,
  /** Queries, subqueries, and uses of a table or view, all together. */
  references: 500,
  /** Of one table, view or query. */
  columns: 1000,
  /** Operations on the longest way from a table to a result. */
  steps: 500,
  /** Conditions on the outer query in a subquery's joins, each once for every way that leads to it. */
  ties: 100,
};

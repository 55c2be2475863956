import type { Node } from "libpg-query";

/** The parts of a dotted name. */
export function wordsOf(nodes: Node[] = []): string[] {
  return nodes.map((node) => ("String" in node ? (node.String.sval ?? "") : "*"));
}

/** The name of a function, a type or an operator. Postgres' own may be qualified. */
export function builtInName(nodes: Node[] | undefined): string {
  return wordsOf(nodes)
    .join(".")
    .replace(/^pg_catalog\./, "");
}

export function itemsOf(node: Node | undefined): Node[] {
  return node && "List" in node ? (node.List.items ?? []) : [];
}

export function locationOf(node: Node): number {
  const { location = 0, arg } = Object.values(node)[0] as { location?: number; arg?: Node };
  // A subscript has no location, and the cast in `DATE '2024-01-31'` has -1.
  return location <= 0 && arg ? locationOf(arg) : Math.max(0, location);
}

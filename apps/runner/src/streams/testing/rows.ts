import { canonicalJson, isJsonObject, jsonEqual } from "@casement/topology";

/** Equal by content, with fractions within 1e-9. */
function alike(a, b): boolean {
  if (typeof a === "number" && typeof b === "number" && !(Number.isInteger(a) && Number.isInteger(b))) {
    return Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a));
  }
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => alike(item, b[index]));
  if (!isJsonObject(a) || !isJsonObject(b)) return jsonEqual(a, b);
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && alike(a[name], b[name]))
  );
}

/** Compares rows as multisets. Both lists are empty when they agree. */
export function compareRows(expected, actual) {
  const waiting = new Map();
  const groupOf = ({ sink, key, timestamp }) => canonicalJson([sink, key, timestamp]);
  for (const row of expected) waiting.set(groupOf(row), [...(waiting.get(groupOf(row)) ?? []), row]);
  const unexpected = actual.filter((row) => {
    const group = waiting.get(groupOf(row)) ?? [];
    const index = group.findIndex((candidate) => alike(candidate.value, row.value));
    if (index >= 0) group.splice(index, 1);
    return index < 0;
  });
  return { missing: [...waiting.values()].flat(), unexpected };
}

export const noDifference = { missing: [], unexpected: [] };

import { canonicalJson } from "@casement/topology";

/** Rows as sorted text, with numbers rounded to nine places, to be compared as a multiset. */
export function asMultiset(rows: unknown[]): string[] {
  const round = (_name: string, value: unknown) =>
    typeof value === "number" ? Number(value.toFixed(9)) : value;
  return rows.map((row) => canonicalJson(JSON.parse(JSON.stringify(row, round)))).sort();
}

import { hasOwnership, type Ownership } from "@casement/topology";

interface Listed extends Ownership {
  name: string;
  description?: string | null;
}

const TERM = /(?:(owner|tag):\s*)?(?:"((?:[^"]|"")*)"?|(\S+))/gi;

/** Every word must be in its name, description, owner or tags. `owner:ada` and `tag:prod` must match whole. */
export function matchesSearch(item: Listed, search: string): boolean {
  const text = [item.name, item.description, item.owner, ...item.tags].join("\n").toLowerCase();
  return [...search.toLowerCase().matchAll(TERM)].every(([, kind, quoted, word = ""]) => {
    const value = quoted?.replaceAll('""', '"') ?? word;
    if (kind === undefined) return text.includes(value) || value === "owner:" || value === "tag:";
    return hasOwnership(item, kind === "owner" ? { owner: value } : { tags: [value] });
  });
}

export function withTerm(search: string, kind: "owner" | "tag", value: string): string {
  const term = `${kind}:${/[\s"]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value}`;
  return ` ${search} `.includes(` ${term} `) ? search : `${search} ${term}`.trim();
}

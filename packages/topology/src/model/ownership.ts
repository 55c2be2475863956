import { limits } from "../values/limits.ts";
import type { Topology } from "./topology.ts";

/** What a topology is found by in a list. It bears on no result, and a change of it needs no deploy. */
export interface Ownership {
  owner: string | null;
  tags: string[];
}

export const tagPattern = new RegExp(`^[^\\s,"]{1,${limits.tagLength}}$`);
export const tagsRule = `a list of up to ${limits.tags} tags, each of up to ${limits.tagLength} characters with no space, comma or quote`;

export function ownershipOf({ owner, tags = [] }: Topology): Ownership {
  return { owner: owner?.trim() || null, tags: [...new Set(tags)] };
}

/** What `change` leaves out stays as it is. */
export function withOwnership(topology: Topology, change: Partial<Ownership>): Topology {
  const { owner: oldOwner, tags: oldTags = [], ...rest } = topology;
  const { owner = oldOwner, tags = oldTags } = change;
  return { ...rest, ...(owner && { owner }), ...(tags.length > 0 && { tags }) };
}

/** Whether it has this owner and all of these tags, in any case. */
export function hasOwnership(
  { owner, tags }: Ownership,
  wanted: { owner?: string; tags?: string[] },
): boolean {
  const own = tags.map((tag) => tag.toLowerCase());
  return (
    (wanted.owner === undefined || wanted.owner.toLowerCase() === (owner ?? "").toLowerCase()) &&
    (wanted.tags ?? []).every((tag) => own.includes(tag.toLowerCase()))
  );
}

/** A sentence for each of the two that differs. */
export function describeOwnershipChange(before: Ownership, after: Ownership): string[] {
  const [oldTags, newTags] = [before, after].map(({ tags }) => tags.join(", ") || "none");
  const [oldOwner, newOwner] = [before, after].map(({ owner }) => (owner === null ? "nobody" : `"${owner}"`));
  return [
    ...(oldOwner === newOwner ? [] : [`The owner changes from ${oldOwner} to ${newOwner}.`]),
    ...(before.tags.join() === after.tags.join() ? [] : [`The tags change from ${oldTags} to ${newTags}.`]),
  ];
}

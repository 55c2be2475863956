import type { Ownership } from "@casement/topology";
import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { withTerm } from "./search.ts";
import "./ownership.css";

interface SearchProps {
  search: string;
  onSearch: (search: string) => void;
}

export function SearchBox({ label, search, onSearch }: SearchProps & { label: string }): ReactNode {
  return (
    <input
      className="input list-search"
      type="search"
      aria-label={label}
      placeholder="Search by name, owner or tag"
      value={search}
      onChange={(event) => onSearch(event.target.value)}
    />
  );
}

/** A topology's owner and tags in a list. Pressing one narrows the search to it. */
export function OwnershipChips({ owner, tags, search, onSearch }: Ownership & SearchProps): ReactNode {
  if (owner === null && tags.length === 0) return null;
  const chip = (kind: "owner" | "tag", value: string): ReactNode => (
    <button
      key={`${kind} ${value}`}
      type="button"
      className="ownership-chip"
      aria-label={`Only the ${kind} ${value}`}
      title={`Only the ${kind} ${value}`}
      onClick={() => onSearch(withTerm(search, kind, value))}
    >
      {kind === "owner" && <UserRound aria-hidden />}
      <span>{value}</span>
    </button>
  );
  return (
    <div className="ownership-chips">
      {owner !== null && chip("owner", owner)}
      {tags.map((tag) => chip("tag", tag))}
    </div>
  );
}

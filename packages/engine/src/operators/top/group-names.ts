import { canonicalJson, type Json } from "@casement/topology";
import { ownText } from "../../decoding/text.ts";
import { codeOfText, NO_CODE, noteCode } from "../../decoding/text-codes.ts";
import { keyFromValue, smallestKey } from "../../records/keys.ts";
import { KeyTable } from "../../state/key-table.ts";

/** Then it starts afresh, as it is never told that a group is gone. */
const MOST_NAMES = 200_000;
const CODE = 0;

/** A group as its stores name it. */
export const groupName = (value: Json): string => `[${canonicalJson(value)},`;

/** Remembers the names of groups, which spares making and hashing one for each record, and lets them be read ahead. */
export class GroupNames {
  private values = new KeyTable([NO_CODE]);
  private names: string[] = [];

  /** `areListed`: every group is a list of one value, and is remembered by that. */
  constructor(private readonly areListed = false) {}

  /** For a name that is about to be looked up. */
  of(group: Json): string {
    const value = this.areListed ? ((group as Json[])[0] as Json) : group;
    const key = typeof value === "string" || typeof value === "number" ? keyFromValue(value) : null;
    // As keys, 7 and "7" are one. As groups they are two, so only one of them is remembered.
    if (key === null || smallestKey(key) !== value) return groupName(group);
    const known = this.values.find(key);
    if (known === undefined) return this.add(key, ownText(groupName(group)));
    const name = this.names[known] as string;
    noteCode(name, this.values.columns.getId(known, CODE));
    return name;
  }

  /** As `KeyTable.guess`, but replaces the codes of values with those of their names. */
  guess(codes: Int32Array, count: number): number {
    const { values, names } = this;
    let sum = values.guess(codes, count);
    for (let at = 0; at < count; at++) {
      const known = codes[at] as number;
      if (names[known] !== undefined) sum++;
      codes[at] = values.columns.getId(known, CODE);
    }
    return sum;
  }

  private add(key: string | number, name: string): string {
    if (this.values.size >= MOST_NAMES) [this.values, this.names] = [new KeyTable([NO_CODE]), []];
    const known = this.values.intern(key);
    const code = codeOfText(name);
    this.values.columns.set(known, CODE, code);
    this.names[known] = name;
    noteCode(name, code);
    return name;
  }
}

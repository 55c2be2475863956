import { viewOf } from "./bytes.ts";
import { Place, Result } from "./layout.ts";

export interface WantedField {
  /** Its index in `Fields`. */
  slot: number;
  path: readonly string[];
  /** For a field that is used as a key: where the code of its text goes. */
  codeSlot?: number;
}

interface Branch {
  name: Uint8Array;
  slot: number | null;
  children: Map<string, Branch>;
}

const encoder = new TextEncoder();
const branch = (name: string): Branch => ({ name: encoder.encode(name), slot: null, children: new Map() });

/**
 * Writes the wanted paths as a tree of `Place`s, for memory from the address `root` on. Also gives the slot of
 * each of a record's results.
 */
export function layOutPlaces(
  wanted: readonly WantedField[],
  root: number,
): { table: Uint8Array; slots: number[] } {
  const top = branch("");
  const all = [top];
  for (const { path, slot } of wanted) {
    let parent = top;
    for (const name of path) {
      if (!parent.children.has(name)) parent.children.set(name, all[all.push(branch(name)) - 1] as Branch);
      parent = parent.children.get(name) as Branch;
    }
    parent.slot = slot;
  }

  const table = new Uint8Array(all.reduce((sum, { name }) => sum + Place.Bytes + name.length, 0));
  const view = viewOf(table);
  const slots: number[] = [];
  let nextPlace = Place.Bytes;
  let nextName = all.length * Place.Bytes;

  function write({ name, slot, children }: Branch, at: number): void {
    const set = (word: Place, value: number) => view.setInt32(at + word, value, true);
    table.set(name, nextName);
    set(Place.Name, root + nextName);
    set(Place.NameLength, name.length);
    nextName += name.length;
    set(Place.Result, slot === null ? -1 : (slots.push(slot) - 1) * Result.Bytes);

    const firstChild = nextPlace;
    nextPlace += children.size * Place.Bytes;
    set(Place.FirstChild, root + firstChild);
    set(Place.BeyondChildren, root + nextPlace);
    set(Place.FirstBelow, slots.length * Result.Bytes);
    for (const [index, child] of [...children.values()].entries())
      write(child, firstChild + index * Place.Bytes);
    set(Place.BeyondBelow, slots.length * Result.Bytes);
  }
  write(top, 0);
  return { table, slots };
}

import { copyBytes, passingRows } from "../records/arena.ts";
import { type CompactKey, keyText } from "../records/keys.ts";
import { StreamRecord } from "../records/record.ts";
import type { Slots } from "./slots.ts";

/** A slot's size is a multiple of this. */
const STEP_BYTES = 32;
const LARGEST_SLOT_BYTES = 1024;
const PAGE_SHIFT = 6;
const PAGE_SLOTS = 1 << PAGE_SHIFT;

// A slot starts with these, as 32-bit words. The timestamp takes two more, and the JSON follows.
const ROW = 0;
const LENGTH = 1;
const HEADER_BYTES = 16;

// By row, in `places`. Its size is 0 if it has no slot.
const SIZE = 0;
const SLOT = 1;

class Page {
  readonly words: Int32Array;
  readonly times: Float64Array;
  readonly bytes: Uint8Array;

  constructor(slotBytes: number) {
    this.bytes = new Uint8Array(slotBytes * PAGE_SLOTS);
    this.words = new Int32Array(this.bytes.buffer);
    this.times = new Float64Array(this.bytes.buffer);
  }
}

/** The slots of one size. They have no gaps, so memory goes back as rows do. */
interface Shelf {
  pages: Page[];
  count: number;
}

/**
 * Keeps records as bytes that are overwritten in place. As objects, every row that lives for a second would be moved
 * twice by the collector, and have a buffer of its own to be freed. What `get` gives is a copy.
 */
export class RecordSlots implements Slots<StreamRecord> {
  private readonly shelves: Shelf[] = [];
  private places = new Int32Array(0);
  /** By row: a record that is too large for a slot or isn't bytes, or else its key if that isn't the row's own text. */
  private readonly others: (StreamRecord | CompactKey | null | undefined)[] = [];
  private otherCount = 0;

  get(row: number, key: CompactKey): StreamRecord {
    const record = this.lend(row, key);
    return this.places[row * 2 + SIZE] === 0 ? record : record.detached(passingRows);
  }

  lend(row: number, key: CompactKey): StreamRecord {
    const size = this.places[row * 2 + SIZE] as number;
    if (size === 0) return this.others[row] as StreamRecord;
    const slot = this.places[row * 2 + SLOT] as number;
    const { words, times, bytes } = this.pageOf(size, slot);
    const at = offsetOf(size, slot);
    const start = at + HEADER_BYTES;
    const end = start + (words[(at >> 2) + LENGTH] as number);
    const other = this.otherCount === 0 ? undefined : (this.others[row] as CompactKey | null | undefined);
    const timestamp = times[(at >> 3) + 1] as number;
    return new StreamRecord(
      other === undefined ? keyText(key) : other,
      timestamp,
      undefined,
      bytes,
      start,
      end,
    );
  }

  set(row: number, key: CompactKey, record: StreamRecord): void {
    if (row * 2 >= this.places.length) this.grow(row);
    const { bytes, start, end, compactKey } = record;
    const needed = HEADER_BYTES + end - start;
    if (bytes === null || needed > LARGEST_SLOT_BYTES) {
      this.clear(row);
      this.setOther(row, bytes === null || bytes.length === end - start ? record : record.detached());
      return;
    }
    // A value whose length wavers keeps its slot.
    const spare = (this.places[row * 2 + SIZE] as number) - needed;
    if (spare < 0 || spare >= 2 * STEP_BYTES) this.move(row, Math.ceil(needed / STEP_BYTES) * STEP_BYTES);
    const size = this.places[row * 2 + SIZE] as number;
    const slot = this.places[row * 2 + SLOT] as number;
    const page = this.pageOf(size, slot);
    const at = offsetOf(size, slot);
    page.words[(at >> 2) + ROW] = row;
    page.words[(at >> 2) + LENGTH] = end - start;
    page.times[(at >> 3) + 1] = record.timestamp;
    copyBytes(bytes, start, end, page.bytes, at + HEADER_BYTES);
    this.setOther(row, compactKey === key && typeof key === "string" ? undefined : compactKey);
  }

  /** The last slot of the size fills the gap. */
  clear(row: number): void {
    this.setOther(row, undefined);
    const { places } = this;
    const size = places[row * 2 + SIZE] as number;
    if (size === 0) return;
    const slot = places[row * 2 + SLOT] as number;
    const shelf = this.shelves[size / STEP_BYTES] as Shelf;
    const last = --shelf.count;
    places[row * 2 + SIZE] = 0;
    if (slot !== last) {
      const { bytes, words } = this.pageOf(size, last);
      const from = offsetOf(size, last);
      copyBytes(bytes, from, from + size, this.pageOf(size, slot).bytes, offsetOf(size, slot));
      places[(words[(from >> 2) + ROW] as number) * 2 + SLOT] = slot;
    }
    // An empty page stays, or a row that comes and goes would make one each time.
    if (shelf.pages.length > (last >> PAGE_SHIFT) + 2) shelf.pages.pop();
  }

  guess(rows: Int32Array, count: number, found: (StreamRecord | undefined)[]): number {
    const { places } = this;
    let sum = 0;
    found.fill(undefined, 0, count);
    for (let at = 0; at < count; at++) sum += places[(rows[at] as number) * 2 + SIZE] ?? 0;
    for (let at = 0; at < count; at++) {
      const size = places[(rows[at] as number) * 2 + SIZE] ?? 0;
      if (size === 0) continue;
      const slot = places[(rows[at] as number) * 2 + SLOT] as number;
      const { bytes } = this.pageOf(size, slot);
      const start = offsetOf(size, slot);
      sum +=
        (bytes[start] as number) +
        (bytes[start + (size >> 1)] as number) +
        (bytes[start + size - 1] as number);
    }
    return sum;
  }

  private move(row: number, size: number): void {
    this.clear(row);
    const shelf = this.shelves[size / STEP_BYTES] ?? { pages: [], count: 0 };
    this.shelves[size / STEP_BYTES] = shelf;
    if (shelf.count === shelf.pages.length * PAGE_SLOTS) shelf.pages.push(new Page(size));
    this.places[row * 2 + SIZE] = size;
    this.places[row * 2 + SLOT] = shelf.count++;
  }

  private setOther(row: number, other: RecordSlots["others"][number]): void {
    if (other === undefined && this.otherCount === 0) return;
    const { others } = this;
    while (others.length <= row) others.push(undefined);
    this.otherCount += Number(other !== undefined) - Number(others[row] !== undefined);
    others[row] = other;
  }

  private pageOf(size: number, slot: number): Page {
    return (this.shelves[size / STEP_BYTES] as Shelf).pages[slot >> PAGE_SHIFT] as Page;
  }

  private grow(row: number): void {
    const larger = new Int32Array((row + 16) * 4);
    larger.set(this.places);
    this.places = larger;
  }
}

function offsetOf(size: number, slot: number): number {
  return size * (slot & (PAGE_SLOTS - 1));
}

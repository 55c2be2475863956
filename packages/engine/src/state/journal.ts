import type { StateEntry } from "../api/checkpoint.ts";
import { type StateReader, StateWriter } from "./encoding.ts";
import { checkSeal, GONE, isMasked, maskKeyOf, openSegment, Segment, sealSegment } from "./segment.ts";

/** How an operator saves a row of its state, and makes one again. A row is named by a small integer. */
export interface RowCodec {
  /** Raise it when rows change, and go on reading the older ones by `reader.version`. Default: 1. */
  readonly version?: number;
  write(row: number, writer: StateWriter): void;
  read(reader: StateReader): number;
}

export interface Changes {
  puts: StateEntry[];
  deletes: string[];
}

/** What a checkpoint needs of one store. Its `id` begins the keys of its entries, and lasts as long as its state does. */
export interface Checkpointed {
  /** Of the rows that it writes. */
  readonly version: number;
  /** As of the last `flush` or `restore`. It is saved, and a restore that arrives at another number fails. */
  readonly storedRows: number;
  /** Adds what has changed since the last call. `newKey` gives keys that have never been used. */
  flush(newKey: () => string, changes: Changes, id: string): void;
  /** Takes the entries that it wrote. Throws a `CheckpointError` if one is damaged. */
  restore(entries: Map<string, Uint8Array>, version: number, id: string): void;
}

const SEGMENT_ROWS = 1024;
const SEGMENT_BYTES = 256 * 1024;
/** A segment with fewer live rows than this share is written again, which bounds the store's size. */
const LEAST_LIVE_SHARE = 0.25;
/** With this share of the rows changed, all are looked at in turn. */
const LEAST_SWEPT_SHARE = 0.25;

const UNLISTED = 0;
const CHANGED = 1;
/** Still in the list of changed rows, with nothing to write. */
const REMOVED = 2;

/**
 * Tracks which rows changed, and turns them into store entries at a checkpoint. Changed rows are packed into
 * new segments, so the cost goes by what changed, and not by a store write per row.
 */
export class Journal implements Checkpointed {
  /** Rows in the store as of the last `flush` or `restore`. */
  storedRows = 0;
  private marks = new Uint8Array(0);
  private indexInSegment = new Uint16Array(0);
  private readonly segmentOf: (Segment | undefined)[] = [];
  private changed: number[] = [];
  private readonly thinned = new Set<Segment>();

  constructor(
    private readonly codec: RowCodec,
    private readonly enabled: boolean,
  ) {}

  get version(): number {
    return this.codec.version ?? 1;
  }

  /** The row is new, or has changed. */
  touch(row: number): void {
    if (!this.enabled) return;
    if (row >= this.marks.length) this.grow(row);
    if (this.marks[row] === UNLISTED) this.changed.push(row);
    this.marks[row] = CHANGED;
  }

  remove(row: number): void {
    if (row >= this.marks.length) return;
    if (this.marks[row] === CHANGED) this.marks[row] = REMOVED;
    this.retire(row);
  }

  flush(newKey: () => string, changes: Changes): void {
    const rows = this.takeChanged();
    for (const row of rows) this.retire(row);

    for (const segment of this.thinned) {
      if (segment.live >= segment.rows.length * LEAST_LIVE_SHARE) {
        segment.hasMask = true;
        changes.puts.push([segment.maskKey, segment.mask()]);
        continue;
      }
      for (const row of segment.rows) if (row !== GONE) rows.push(row);
      this.storedRows -= segment.live;
      changes.deletes.push(segment.key);
      if (segment.hasMask) changes.deletes.push(segment.maskKey);
    }
    this.thinned.clear();
    if (rows.length > 0) this.write(rows, newKey, changes);
  }

  /** Takes this journal's segments and masks, and empties the map as it goes to free their memory. */
  restore(entries: Map<string, Uint8Array>, version = this.version): void {
    for (const [key, entry] of entries) {
      if (key.endsWith(maskKeyOf(""))) continue;
      this.restoreSegment(key, entry, entries.get(maskKeyOf(key)), version);
      entries.delete(key);
    }
  }

  restoreSegment(key: string, entry: Uint8Array, mask: Uint8Array | undefined, version: number): void {
    checkSeal(key, entry);
    if (mask) checkSeal(maskKeyOf(key), mask);
    const { count, seek } = openSegment(entry, version);
    const rows: number[] = [];
    for (let index = 0; index < count; index++) {
      rows.push(isMasked(mask, index) ? GONE : this.codec.read(seek(index)));
    }
    this.adopt(new Segment(key, new Int32Array(rows))).hasMask = mask !== undefined;
    if (version !== this.version) for (const row of rows) if (row !== GONE) this.touch(row);
  }

  /** The stored rows are laid out in a way that is no longer written, so the next checkpoint replaces them all. */
  touchAll(): void {
    this.segmentOf.forEach((segment, row) => {
      if (segment !== undefined) this.touch(row);
    });
  }

  /** If they are many, in the order in which they lie in memory, which is several times quicker to read. */
  private takeChanged(): number[] {
    const { marks, changed } = this;
    this.changed = [];
    if (changed.length < Math.max(SEGMENT_ROWS, marks.length * LEAST_SWEPT_SHARE)) {
      const rows = changed.filter((row) => marks[row] === CHANGED);
      for (const row of changed) marks[row] = UNLISTED;
      return rows;
    }
    changed.length = 0;
    for (let row = 0; row < marks.length; row++) if (marks[row] === CHANGED) changed.push(row);
    marks.fill(UNLISTED);
    return changed;
  }

  private write(rows: readonly number[], newKey: () => string, changes: Changes): void {
    const writer = new StateWriter();
    for (let next = 0; next < rows.length; ) {
      const first = next;
      const rowStarts: number[] = [];
      while (next < rows.length && rowStarts.length < SEGMENT_ROWS && writer.length < SEGMENT_BYTES) {
        rowStarts.push(writer.length);
        this.codec.write(rows[next++] as number, writer);
      }
      const segment = this.adopt(new Segment(newKey(), new Int32Array(rows.slice(first, next))));
      changes.puts.push([segment.key, sealSegment(writer, rowStarts)]);
    }
  }

  private adopt(segment: Segment): Segment {
    segment.rows.forEach((row, index) => {
      if (row === GONE) {
        segment.retire(index);
        return;
      }
      if (row >= this.marks.length) this.grow(row);
      this.segmentOf[row] = segment;
      this.indexInSegment[row] = index;
    });
    this.storedRows += segment.live;
    return segment;
  }

  /** The stored copy of the row no longer counts. */
  private retire(row: number): void {
    const segment = this.segmentOf[row];
    if (segment === undefined) return;
    segment.retire(this.indexInSegment[row] as number);
    this.storedRows--;
    this.segmentOf[row] = undefined;
    this.thinned.add(segment);
  }

  private grow(row: number): void {
    const capacity = Math.ceil((row + 64) * 1.5);
    const marks = new Uint8Array(capacity);
    const indexInSegment = new Uint16Array(capacity);
    marks.set(this.marks);
    indexInSegment.set(this.indexInSegment);
    this.marks = marks;
    this.indexInSegment = indexInSegment;
    while (this.segmentOf.length < capacity) this.segmentOf.push(undefined);
  }
}

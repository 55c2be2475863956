import { Change, type Row } from "../../records/change.ts";

/** Both are powers of two. */
const CAPACITY = 4096;
const BUSY_CAPACITY = 256;
/** With more changes than this between two trims, the full history would span a moment, and only slow the collector. */
const BUSY_FROM = 10 * CAPACITY;

/** A table's latest changes, for a row's history and for marking what has changed. */
export class RecentChanges {
  private changes = new Array<Change | undefined>(CAPACITY).fill(undefined);
  private newest = 0;
  private added = 0;
  private keptBytes = 0;

  add(change: Change): void {
    if (++this.added === BUSY_FROM) this.keep(this.latest(), BUSY_CAPACITY);
    this.newest = (this.newest + 1) & (this.changes.length - 1);
    this.changes[this.newest] = change;
  }

  /** Lets go of the older ones that don't fit. It is called about once a second. */
  trim(budgetBytes: number): void {
    if (this.added === 0 && budgetBytes >= this.keptBytes) return;
    let bytes = 0;
    const fitting = this.latest().filter(({ before, after }) => {
      const fits = bytes <= budgetBytes;
      if (fits) bytes += (before?.sizeBytes ?? 0) + (after?.sizeBytes ?? 0);
      return fits;
    });
    this.keep(fitting.map(withOwnBytes), this.added < BUSY_FROM ? CAPACITY : BUSY_CAPACITY);
    this.added = 0;
    this.keptBytes = Math.min(bytes, budgetBytes);
  }

  /** `total` is how many changes there have been, by which they are numbered. */
  newestFirst(total: number): { change: Change; number: number }[] {
    return this.latest().map((change, age) => ({ change, number: total - age }));
  }

  private latest(): Change[] {
    const { changes, newest } = this;
    return changes
      .map((_, age) => changes[(newest - age) & (changes.length - 1)])
      .filter((change) => !!change);
  }

  private keep(newestFirst: Change[], capacity: number): void {
    this.changes = Array.from({ length: capacity }, (_, slot) => newestFirst[capacity - 1 - slot]);
    this.newest = capacity - 1;
  }
}

/** A row may share its bytes with many that are gone. */
function withOwnBytes(change: Change): Change {
  const { compactKey, before, after, timestamp } = change;
  const shares = (row: Row | null) => row?.bytes != null && row.bytes.length > row.end - row.start;
  if (!shares(before) && !shares(after)) return change;
  return new Change(compactKey, before?.detached() ?? null, after?.detached() ?? null, timestamp);
}

import type { StreamRecord } from "../../records/record.ts";

/** The last few records that passed one place, each with a note. Adding one costs no more than two stores. */
export class RecentRecords<Note = undefined> {
  /** A function stands for a record that is made only if it is looked at. */
  private readonly records: (StreamRecord | (() => StreamRecord) | undefined)[];
  private readonly notes: (Note | undefined)[];
  private newest = 0;
  private unsettled = false;

  /** `capacity` is a power of two. */
  constructor(private readonly capacity: number) {
    this.records = new Array(capacity).fill(undefined);
    this.notes = new Array(capacity).fill(undefined);
  }

  add(record: StreamRecord | (() => StreamRecord), note?: Note): void {
    this.newest = (this.newest + 1) & (this.capacity - 1);
    this.records[this.newest] = record;
    if (note !== undefined) this.notes[this.newest] = note;
    this.unsettled = true;
  }

  /** Lets go of the batches that the records came in, and of older records that don't fit the budget. */
  settle(budgetBytes: number): void {
    if (!this.unsettled) return;
    this.unsettled = false;
    this.makeAll();
    let bytes = 0;
    for (const slot of this.slots()) {
      const record = this.records[slot] as StreamRecord;
      bytes += record.sizeBytes;
      this.records[slot] = bytes <= budgetBytes || slot === this.newest ? record.detached() : undefined;
    }
  }

  newestFirst(): { record: StreamRecord; note: Note }[] {
    this.makeAll();
    return this.slots().map((slot) => ({
      record: this.records[slot] as StreamRecord,
      note: this.notes[slot] as Note,
    }));
  }

  /** Oldest first, as a batch is scanned forwards. */
  private makeAll(): void {
    for (const slot of this.slots().reverse()) {
      const record = this.records[slot];
      if (typeof record === "function") this.records[slot] = record();
    }
  }

  private slots(): number[] {
    return Array.from(
      { length: this.capacity },
      (_, age) => (this.newest - age) & (this.capacity - 1),
    ).filter((slot) => this.records[slot] !== undefined);
  }
}

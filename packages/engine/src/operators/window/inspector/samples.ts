import type { PlainRecord } from "../../../api/output.ts";
import { Arena } from "../../../records/arena.ts";
import type { StreamRecord } from "../../../records/record.ts";
import { type ScannedRecord, wholeOf } from "../../../records/scanned-record.ts";
import { Deque } from "../../../state/deque.ts";
import { Allowance } from "../../common/allowance.ts";
import { LAST_SAMPLE, type WindowKeys } from "../table/keys.ts";

interface Sample {
  record: StreamRecord;
  bytes: number;
  /** The node's watermark as the record came, which tells the windows that it was in time for. */
  watermark: number;
  /** The number of the key's previous sample. */
  previous: number;
}

const BURST = 40_000;
const PER_SECOND = 2000;
export const SAMPLED_PER_WINDOW = 20;

/** Recent records of a window node. They are kept by key, so that overlapping windows share them. */
export class Samples {
  private readonly kept = new Deque<Sample>();
  private readonly arena = new Arena();
  private readonly allowance = new Allowance(BURST, PER_SECOND);
  private bytes = 0;

  constructor(
    private readonly keys: WindowKeys,
    private budgetBytes: number,
  ) {}

  tick(nowMs: number, budgetBytes: number): void {
    this.allowance.refill(nowMs);
    this.budgetBytes = budgetBytes;
    this.keepBudget();
  }

  /** `place` is the record's place in its window, from 1. Under load, only the first records of windows are kept. */
  offer(key: number, offered: StreamRecord | ScannedRecord, place: number, watermark: number): void {
    if (place > SAMPLED_PER_WINDOW || !this.allowance.take(place === 1 ? 0 : BURST / 2)) return;
    const record = wholeOf(offered);
    const { columns } = this.keys;
    const bytes = record.sizeBytes;
    const previous = columns.get(key, LAST_SAMPLE);
    columns.set(
      key,
      LAST_SAMPLE,
      this.kept.push({ record: record.detached(this.arena), bytes, watermark, previous }),
    );
    this.bytes += bytes;
    this.keepBudget();
  }

  private keepBudget(): void {
    while (this.bytes > this.budgetBytes) this.bytes -= this.kept.shift().bytes;
  }

  /** Lets go of the records from before this time, as far as they stand at the front. */
  expire(time: number): void {
    const { kept } = this;
    while ((kept.at(kept.first)?.record.timestamp ?? Infinity) < time) this.bytes -= kept.shift().bytes;
  }

  /** A key's records from `from` to `to`, both included, that came before the watermark reached `due`. */
  find(key: number, from: number, to: number, due: number): PlainRecord[] {
    const found: StreamRecord[] = [];
    let sample = this.kept.at(this.keys.columns.get(key, LAST_SAMPLE));
    for (; sample !== undefined; sample = this.kept.at(sample.previous)) {
      const { record, watermark } = sample;
      if (record.timestamp >= from && record.timestamp <= to && watermark < due) found.push(record);
    }
    found.reverse().sort((a, b) => a.timestamp - b.timestamp);
    return found.slice(0, SAMPLED_PER_WINDOW).map((record) => record.toPlain());
  }
}

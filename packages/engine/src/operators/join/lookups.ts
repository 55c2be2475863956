import { type Counter, filtersLeft, type JoinPlan, type Json, joinCounters } from "@casement/topology";
import type { JoinAnswer, UnmatchedRecord } from "../../api/join-inspection.ts";
import type { Answers, OperatorContext, Receiver } from "../../operator-interface/operator.ts";
import { copyOfRow } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { savedNumber, savedObject } from "../../state/saved.ts";
import { searchFor } from "../common/select.ts";
import { type Condition, compileCondition } from "./condition.ts";
import { explainKey, type HeldKeys } from "./explain.ts";
import { PairMaker } from "./pairs.ts";
import { NO_KEY, Tally } from "./tally.ts";
import { UnmatchedLog } from "./unmatched-log.ts";
import { exampleKey, NoMatchWatch } from "./watch.ts";

export type Miss = Pick<UnmatchedRecord, "why" | "nearest">;

/** What a join knows of its table, for the inspector. */
export interface LookupTable {
  size(): number;
  keys(): HeldKeys;
  /** Why it has no row for a key. It is asked for only a sample of the records. */
  whyNone(key: CompactKey, timestamp: number): Miss;
}

/** The left side of every join that looks events up in a table: their results, counts and reasons. */
export class Lookups {
  readonly left = new Tally();
  readonly right = new Tally();
  readonly noMatch: NoMatchWatch;
  private readonly passes: Condition | null;
  private readonly pairMaker: PairMaker;
  private readonly out: { send: Receiver };
  private readonly log: UnmatchedLog<Miss>;
  private readonly missed: Counter;
  /** Pairs beyond the first of each record. */
  private morePairs = 0;

  constructor(
    private readonly node: JoinPlan,
    private readonly context: OperatorContext,
    private readonly table: LookupTable,
  ) {
    this.noMatch = new NoMatchWatch(context);
    this.passes = compileCondition(node, context, this.noMatch);
    this.pairMaker = new PairMaker(node, context);
    this.out = context.output();
    this.missed = context.counter(joinCounters.missed);
    this.log = new UnmatchedLog(context.inspectionBytes);
  }

  readonly answers = {
    join: ({ search }) => this.answer(search),
    missingFromJoin: ({ key }) => explainKey(key, "left", this.answer(key), this.table.keys()),
  } satisfies Answers;

  joinOne(record: StreamRecord, key: CompactKey | null, row: StreamRecord | undefined): void {
    if (row !== undefined && this.pairUp(record, key, row)) this.left.matched++;
    else this.giveUnmatched(record, key, row !== undefined);
  }

  /** For `Step.run`. */
  *joinAll(record: StreamRecord, key: CompactKey, rows: Iterable<StreamRecord>): Generator<void> {
    let [met, pairs] = [0, 0];
    for (const row of rows) {
      met++;
      if (this.pairUp(record, key, row)) pairs++;
      if (pairs > 0 && filtersLeft(this.node)) break;
      yield;
    }
    if (pairs === 0) return this.giveUnmatched(record, key, met > 0);
    this.left.matched++;
    this.morePairs += pairs - 1;
  }

  /** For a record that the join has dropped. */
  noteTooOld(record: StreamRecord): void {
    this.left.unmatched++;
    if (this.log.hasRoom) this.log.add(record, { why: "too-old", nearest: null });
  }

  tick(nowMs: number): void {
    this.log.tick(nowMs, this.context.inspectionBytes);
  }

  save(): { left: Json; right: Json; morePairs: number } {
    return { left: this.left.save(), right: this.right.save(), morePairs: this.morePairs };
  }

  load(saved: Json): void {
    this.left.load(savedObject(saved, "left"));
    this.right.load(savedObject(saved, "right"));
    if (this.node.with === "table-rows") this.morePairs = savedNumber(saved, "morePairs");
    if (this.left.matched > 0) this.noMatch.matched();
  }

  private pairUp(record: StreamRecord, key: CompactKey | null, row: StreamRecord): boolean {
    const { passes } = this;
    if (passes !== null && !passes(key, record.timestamp, record, copyOfRow(row))) return false;
    this.noMatch.matched();
    if (this.node.kind !== "anti") this.give(record, key, row);
    return true;
  }

  private give(record: StreamRecord, key: CompactKey | null, row: StreamRecord | null): void {
    if (filtersLeft(this.node)) {
      this.context.witness?.paired?.(key, record, row);
      this.out.send(record.withKey(key));
    } else {
      this.out.send(this.pairMaker.pair(key, record.timestamp, record, row).causedBy(record));
    }
  }

  private giveUnmatched(record: StreamRecord, key: CompactKey | null, hasMetRow: boolean): void {
    this.left.unmatched++;
    if (key !== null) this.noMatch.saw("left", key);
    if (this.log.hasRoom) {
      const isPlain = key === null || hasMetRow;
      const plain: Miss = { why: key === null ? "no-key" : "where", nearest: null };
      this.log.add(record.withKey(key), isPlain ? plain : this.table.whyNone(key, record.timestamp));
    }

    if (this.node.kind === "semi") return;
    if (this.node.kind !== "inner") {
      this.give(record, key, null);
    } else if (key === null) {
      this.context.drop(record.withKey(null), "no-key", NO_KEY, "left");
    } else {
      this.missed.count++;
      this.missed.example ??= exampleKey(key);
    }
  }

  private answer(search: string | undefined): JoinAnswer {
    const matches = searchFor(search);
    const logged = this.log.newestFirst();
    const nothingWaits = { waiting: 0, waitingSample: [] };
    return {
      with: this.node.with,
      clock: null,
      pairs: this.left.matched + this.morePairs,
      left: this.left.answer({ ...nothingWaits, remembered: 0 }),
      right: { ...this.right.answer({ ...nothingWaits, remembered: this.table.size() }), matchRate: null },
      unmatched: logged
        .filter(({ record }) => matches(record.key ?? ""))
        .map(({ record, note }) => ({ ...record.toPlain(), side: "left", waitsUntil: null, ...note })),
      trimmed: logged.length < this.left.unmatched,
    };
  }
}

import { type Counter, forgottenCounter, type Json, type PlanNodeOf } from "@casement/topology";
import { GroupAggregates } from "../../aggregates/groups/group-aggregates.ts";
import { owned, type Position } from "../../aggregates/groups/reducer.ts";
import { onlyGroupField, ScannedMembers } from "../../aggregates/scanned-members.ts";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import type {
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { ChangeReceiver, TableOperator, TableOutput } from "../../operator-interface/table.ts";
import { type Row, recordOfChange } from "../../records/change.ts";
import { type CompactKey, smallestKey } from "../../records/keys.ts";
import type { ScannedRecord } from "../../records/scanned-record.ts";
import { jsonCodec, type KeyedStore, type KeyRange } from "../../state/keyed-store.ts";
import { Dirty } from "../common/dirty.ts";
import { Expiry, keysOf } from "../common/expiry.ts";
import { whyNoKey } from "../common/wording.ts";
import { type Group, groupCodec, type Touched, touchedCodec } from "./group.ts";
import { GroupPrefetcher } from "./prefetch.ts";
import { type MemberReader, memberReader } from "./readers.ts";
import { areSameValues, GroupRows } from "./rows.ts";

const NO_POSITION: Position = [];
const ALL = "all";

/** Aggregates by group, over all events so far or over a table's present rows. Its rows are worked out, not stored. */
export class Aggregation implements Operator {
  readonly scannedInput: Operator["scannedInput"];
  readonly prefetchKey: Operator["prefetchKey"];
  private readonly groups: KeyedStore<Group>;
  private readonly entries: KeyedStore<Json>;
  private readonly aggregates: GroupAggregates;
  private readonly expiry: Expiry;
  private readonly touched: Dirty<Touched>;
  private readonly prefetcher: GroupPrefetcher;
  private readonly reader: MemberReader;
  private readonly out: TableOutput;
  private readonly forgotten: Counter;
  private readonly rows: GroupRows;
  /** An edit may have turned `keepEmpty` off, and left the empty row behind. */
  private mayHaveEmptyRow = false;

  constructor(
    private readonly node: PlanNodeOf<"aggregate">,
    private readonly context: OperatorContext,
  ) {
    const store = node.over === "table" ? "derivedStore" : "store";
    // The review of a deploy counts the groups of events, which it would lose, by this name.
    this.groups = context[store](node.over === "table" ? "totals" : "groups", groupCodec);
    this.entries = context[store]("entries", jsonCodec);
    this.touched = new Dirty(context, touchedCodec);
    this.aggregates = new GroupAggregates(node.aggregates, this.entries, node.over === "table");
    this.expiry = new Expiry(context, node.forgetAfterMs, {
      keys: () => keysOf(this.groups),
      touchedAt: (key) => this.groups.get(key)?.touchedAt,
      expire: (key) => this.forget(key),
    });
    this.prefetcher = new GroupPrefetcher(this.groups);
    this.prefetchKey = onlyGroupField(node);
    this.reader = memberReader(node, context.compile);
    const members = ScannedMembers.of(node, node.aggregates, context.compile);
    if (members !== null) this.scannedInput = (record) => this.receiveScanned(record, members);
    this.out = context.tableOutput();
    this.forgotten = context.counter(forgottenCounter);
    this.rows = new GroupRows(node, this.aggregates, context.step);
  }

  readonly tables: TableOperator = {
    changes: () => this.changes(),
    settle: () => {
      this.openEmpty();
      return this.settleGroup() || this.expiry.work() || this.aggregates.sweep();
    },
    rows: () => ({
      size: this.groups.size,
      isOrdered: true,
      scan: (range) => this.scan(range),
      get: this.node.forgetAfterMs === null ? (key) => this.row(key) : undefined,
    }),
  };

  readonly state: OperatorState = {
    save: () => ({ ...this.expiry.save(), ...this.aggregates.save() }),
    load: (saved, edit) => {
      this.expiry.load(saved);
      this.mayHaveEmptyRow = !this.node.keepEmpty;
      // Over a table, an edit of the aggregates has all groups worked out again.
      if (this.node.over === "events") this.aggregates.load(saved, edit.aggregates);
    },
    metrics: () => ({
      clock: this.expiry.shownClock,
      stateBytes: this.groups.bytes + this.entries.bytes + this.expiry.bytes,
    }),
  };

  prefetch(codes: Int32Array, records: ScannedGroup): void {
    this.prefetcher.fetch(codes, records.count);
  }

  input(): Receiver {
    return (record) => {
      const key = this.reader.read(record);
      if (key !== null) this.receive(key, record.timestamp);
      else this.context.drop(record, "no-key", { message: whyNoKey(this.node.groupBy !== null) });
    };
  }

  private receiveScanned(record: ScannedRecord, members: ScannedMembers): boolean {
    const { fields, inputs } = this.reader;
    if (!members.read(record, inputs)) return false;
    const key = record.keyIn(members.keySlot(record));
    if (fields.length > 0) fields[0] = key;
    this.receive(smallestKey(key), record.timestamp);
    return true;
  }

  private receive(key: CompactKey, timestamp: number): void {
    const { expiry } = this;
    const { step } = this.context;
    expiry.moveTo(timestamp);
    if (expiry.isDue(key) && this.touched.get(key) === undefined) this.forget(key);
    if (step.yielded) step.defer(this.addEvent.bind(this, key, timestamp));
    else this.addEvent(key, timestamp);
  }

  /** The event is the one that `reader` has read last. */
  private addEvent(key: CompactKey, timestamp: number): void {
    const { expiry } = this;
    const group = this.open(key);
    expiry.touch(key, expiry.clock, group.members > 0 ? group.touchedAt : undefined);
    group.touchedAt = expiry.clock;
    group.members++;
    this.aggregates.add(key, group.states, this.reader.inputs, [timestamp]);
  }

  private changes(): ChangeReceiver {
    const { reader, aggregates } = this;
    // A row's surprises were counted when it came. Only the plan's own expressions are watched, and no copy of them.
    const unwatched = memberReader(structuredClone(this.node), this.context.compile);
    const { needsPositions } = aggregates;
    return (change) => {
      const position = needsPositions ? [change.key] : NO_POSITION;
      const from = change.before && unwatched.read(change.before);
      const to = change.after && reader.read(change.after);
      if (from !== null) {
        const group = this.open(from);
        group.members--;
        aggregates.remove(from, group.states, unwatched.inputs, position);
      }
      if (to !== null) {
        const group = this.open(to);
        if (group.members++ === 0) group.fields = this.fieldsRead();
        aggregates.add(to, group.states, reader.inputs, position);
      } else if (change.after !== null) {
        this.context.drop(recordOfChange(change), "no-key", {
          message: whyNoKey(this.node.groupBy !== null),
        });
      }
    };
  }

  private open(key: CompactKey): Group {
    const known = this.touched.get(key);
    if (known !== undefined) return known.group;
    const stored = this.groups.get(key);
    const group = stored ?? {
      members: 0,
      touchedAt: 0,
      fields: this.fieldsRead(),
      states: this.aggregates.blank(),
      filedIn: 0,
      filedAt: 0,
    };
    this.touched.add({ key, group, before: stored === undefined ? null : this.rows.valuesOf(key, stored) });
    return group;
  }

  /** Without named groups, all share one empty list. */
  private fieldsRead(): Json[] {
    const { fields } = this.reader;
    return fields.length === 0 ? fields : fields.map(owned);
  }

  /** Has the group of all settled, if its row is missing or is one too many. */
  private openEmpty(): void {
    const { groups } = this;
    if (this.node.keepEmpty ? groups.size === 0 : this.mayHaveEmptyRow && groups.get(ALL)?.members === 0)
      this.open(ALL);
    this.mayHaveEmptyRow = false;
  }

  /** True while there are more. */
  private settleGroup(): boolean {
    const touched = this.touched.take();
    if (touched === undefined) return false;
    const { key, group, before } = touched;
    const hasRow = group.members > 0 || this.node.keepEmpty;
    if (hasRow) this.groups.put(key, group);
    else this.groups.delete(key);
    const after = hasRow ? this.rows.valuesOf(key, group) : null;
    if (!areSameValues(before, after))
      this.out.sendChanged(
        key,
        before && this.rows.with(key, before),
        after && this.rows.with(key, after),
        group,
      );
    return this.touched.size > 0;
  }

  private forget(key: CompactKey): void {
    this.out.forget(this.rows.of(key, this.groups.get(key) as Group));
    this.groups.delete(key);
    this.context.step.run(this.aggregates.release(key));
    this.forgotten.count++;
  }

  private row(key: CompactKey): Row | null {
    const group = this.groups.get(key);
    return group === undefined ? null : this.rows.of(key, group);
  }

  private *scan(range: KeyRange | undefined): Generator<Row> {
    for (const [key, group] of this.groups.scan(range)) yield this.rows.of(key, group);
  }
}

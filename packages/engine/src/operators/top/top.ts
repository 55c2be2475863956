import { type Counter, forgottenCounter, type PlanNodeOf } from "@casement/topology";
import type {
  Answers,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { ChangeReceiver, TableOperator, TableOutput } from "../../operator-interface/table.ts";
import { copyOfRow, type Row, recordOfChange } from "../../records/change.ts";
import type { StreamRecord } from "../../records/record.ts";
import { escapeText } from "../../state/composite-key.ts";
import { jsonCodec, type KeyedStore, keyOnlyCodec, numberCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { savedFlag, savedNumber } from "../../state/saved.ts";
import { Dirty } from "../common/dirty.ts";
import { Expiry, keysOf } from "../common/expiry.ts";
import { StepMap } from "../common/step-map.ts";
import { whyNoKey } from "../common/wording.ts";
import { GroupNames } from "./group-names.ts";
import { TopInspector } from "./inspector.ts";
import { ListedGroups } from "./listed-groups.ts";
import { OrderReader } from "./order.ts";
import { TopPrefetcher } from "./prefetch.ts";
import { emptyGroup, orderOf, Ranking, type TopGroup, topGroupCodec } from "./ranking.ts";
import { noteEnd, rerank, type Touched, touchedCodec } from "./rerank.ts";
import { entryOf, listCodec } from "./short-lists.ts";

const NO_GROUP = { message: whyNoKey(true) };

/** The first n of each group. Of a table it keeps every row, as any may move up. Of events it keeps only the top. */
export class Top implements Operator {
  readonly answers: Answers;
  private readonly groups: KeyedStore<TopGroup>;
  private readonly candidates: KeyedStore<Row>;
  /** Over a table: the group and the entry of each row, by its key. */
  private readonly entries: KeyedStore<[group: string, entry: string]>;
  /** Has one number, "shown": the places of all groups. It is a store so that a rebuild empties it. */
  private readonly totals: KeyedStore<number>;
  private readonly ranking: Ranking;
  private readonly inspector: TopInspector;
  private readonly expiry: Expiry;
  private readonly touched: Dirty<Touched>;
  /** The entries that this step has added among the places as it found them. */
  private readonly added: StepMap<true>;
  private readonly out: TableOutput;
  private readonly forgotten: Counter;
  private readonly groupOf: (record: StreamRecord) => string | null;
  private readonly order: OrderReader;
  private readonly listed: ListedGroups;
  readonly prefetch: Operator["prefetch"];
  private arrivals = 0;
  /** An edit has made a top of events shorter, and its groups are still to be cut. */
  private isTooLong = false;
  private work: Iterator<void> | null = null;

  constructor(
    private readonly node: PlanNodeOf<"top">,
    private readonly context: OperatorContext,
  ) {
    const store = node.over === "table" ? "derivedStore" : "store";
    this.groups = context[store]("groups", topGroupCodec);
    this.candidates = context[store](node.over, recordCodec);
    this.entries = context[store]("entries", jsonCodec) as typeof this.entries;
    this.totals = context[store]("totals", numberCodec);
    this.touched = new Dirty(context, touchedCodec);
    this.added = new StepMap(context, "added", keyOnlyCodec);
    this.ranking = new Ranking(node, this.candidates, context[store]("lists", listCodec));
    this.expiry = new Expiry(context, node.forgetAfterMs, {
      keys: () => keysOf(this.groups),
      touchedAt: (key) => this.groups.get(key)?.touchedAt,
      expire: (key) => context.step.run(this.forget(key)),
    });
    this.out = context.tableOutput();
    this.forgotten = context.counter(forgottenCounter);

    const groupBy = node.groupBy ? context.compile.keyValue(node.groupBy) : () => "all";
    const ast = node.groupBy?.ast;
    const names = new GroupNames(ast?.kind === "list" && ast.items.length === 1);
    this.groupOf = (record) => {
      const group = groupBy(record);
      return group === null ? null : names.of(group);
    };
    this.order = new OrderReader(node, context.compile);
    this.listed = new ListedGroups(node, this.ranking, this.order, this.out);
    if (node.over === "events" && node.groupBy)
      this.prefetch = new TopPrefetcher(names, this.order, this.groups, this.ranking.lists).fetch;
    this.inspector = new TopInspector(node, context, {
      ranking: this.ranking,
      groups: this.groups,
      entries: this.entries,
    });
    this.answers = {
      ranking: (query) => this.inspector.ranking(query),
      missingFromTop: (query) => this.inspector.whyMissing(query),
    };
  }

  readonly tables: TableOperator = {
    changes: () => this.changes(),
    settle: () => this.settle(),
    rows: () => ({
      size: this.totals.get("shown") ?? 0,
      isOrdered: true,
      scan: (range) => this.inspector.scan(range),
      get:
        this.listed.startsLists && this.node.forgetAfterMs === null
          ? (key) => this.ranking.resultAt(String(key))
          : undefined,
    }),
  };

  readonly state: OperatorState = {
    save: () => ({
      ...this.expiry.save(),
      arrivals: this.arrivals,
      isTooLong: this.isTooLong,
      ranked: this.node.over === "events" ? (this.totals.get("shown") ?? 0) : 0,
    }),
    load: (saved, { before }) => {
      const { over, n, ties } = this.node;
      this.expiry.load(saved);
      this.arrivals = savedNumber(saved, "arrivals");
      const isEdited = over === "events" && (before.n !== n || before.ties !== Number(ties));
      this.isTooLong = isEdited || savedFlag(saved, "isTooLong");
    },
    metrics: () => ({
      clock: this.expiry.shownClock,
      stateBytes:
        this.groups.bytes +
        this.candidates.bytes +
        this.ranking.lists.bytes +
        this.entries.bytes +
        this.expiry.bytes,
    }),
  };

  input(): Receiver {
    const { expiry } = this;
    const { step } = this.context;
    return (record) => {
      if (record.isTombstone)
        return this.context.drop(record, "failed", { message: "A null value can't be a row." });
      const group = this.groupOf(record);
      if (group === null) return this.context.drop(record, "no-key", NO_GROUP);
      expiry.moveTo(record.timestamp);
      if (expiry.isDue(group) && this.touched.get(group) === undefined) step.run(this.forget(group));
      if (step.yielded) step.defer(this.rank.bind(this, group, record));
      else this.rank(group, record);
    };
  }

  private rank(group: string, record: StreamRecord): void {
    const { expiry } = this;
    const touched = this.open(group);
    const { state } = touched;
    expiry.touch(group, expiry.clock, state.candidates > 0 ? state.touchedAt : undefined);
    state.touchedAt = expiry.clock;
    const [order, arrival] = [this.order.read(record), this.arrivals++];
    if (this.listed.has(state)) {
      this.listed.offer(touched, record, arrival);
      return;
    }
    const entry = entryOf(group, { lead: order.lead, order: order.text(), arrival });
    if (this.canShow(state, entry)) this.add(touched, entry, copyOfRow(record.detached()));
  }

  private changes(): ChangeReceiver {
    return (change) => {
      const { key, after } = change;
      const old = this.entries.get(key);
      if (old !== undefined) this.remove(this.open(old[0]), old[1]);
      const group = after && this.groupOf(after);
      if (after === null || group === null) {
        this.entries.delete(key);
        if (after !== null) this.context.drop(recordOfChange(change), "no-key", NO_GROUP);
        return;
      }
      const entry = `${group}${this.order.read(after).text()}\0${escapeText(key)}`;
      this.entries.put(key, [group, entry]);
      this.add(this.open(group), entry, copyOfRow(after));
    };
  }

  private open(key: string): Touched {
    const known = this.touched.get(key);
    if (known !== undefined) return known;
    const state = this.groups.get(key) ?? emptyGroup();
    const touched = { key, state, first: null, removed: [], list: null };
    this.touched.add(touched);
    return touched;
  }

  /** Whether a new entry would be in the top as the step found it. */
  private canShow({ shown, last }: TopGroup, entry: string): boolean {
    return shown < this.node.n || entry <= last || (this.node.ties && orderOf(entry) === orderOf(last));
  }

  private add(touched: Touched, entry: string, row: Row): void {
    this.candidates.put(entry, row);
    touched.state.candidates++;
    if (!this.canShow(touched.state, entry)) return;
    if (touched.first === null || entry < touched.first) touched.first = entry;
    if (entry <= touched.state.last) this.added.add(entry, true);
  }

  private remove(touched: Touched, entry: string): void {
    if (entry <= touched.state.last) {
      touched.removed.push([entry, this.candidates.get(entry) as Row]);
      if (touched.first === null || entry < touched.first) touched.first = entry;
    }
    this.candidates.delete(entry);
    touched.state.candidates--;
  }

  private settle(): boolean {
    if (this.work !== null && !this.work.next().done) return true;
    this.work = null;
    const touched = this.touched.take();
    if (touched?.first === null) this.settleList(touched);
    else if (touched !== undefined) this.work = this.settleGroup(touched);
    else if (this.added.size > 0) this.work = this.added.clear();
    else if (this.isTooLong) this.work = this.shorten();
    else return this.expiry.work();
    return true;
  }

  /** Also for any group whose places the step has left as they were. */
  private settleList({ key, state, list }: Touched): void {
    const { shown } = state;
    const old = list && this.listed.replace(key, state, list);
    this.store(key, state);
    if (old && list) this.listed.send(key, old, list);
    this.countShown(state.shown - shown);
  }

  private *settleGroup(touched: Touched): Generator<void> {
    const { shown } = touched.state;
    yield* rerank(this.ranking, touched, this.added, this.out);
    yield* this.closeGroup(touched.key, touched.state, shown);
  }

  /** It sends nothing, as the nodes behind an edited one are rebuilt. */
  private *shorten(): Generator<void> {
    for (const [key, state] of this.groups.scan()) {
      const { shown } = state;
      if (this.listed.has(state)) this.listed.shorten(key, state);
      else noteEnd(state, [...this.ranking.places(key)].at(-1));
      yield* this.closeGroup(key, state, shown);
      yield;
    }
    this.isTooLong = false;
  }

  private *closeGroup(key: string, state: TopGroup, shownBefore: number): Generator<void> {
    this.countShown(state.shown - shownBefore);
    if (this.node.over === "events" && state.candidates > state.shown) {
      for (const [entry] of this.candidates.scan({ prefix: key, from: `${state.last}\0` }))
        yield this.candidates.delete(entry);
      state.candidates = state.shown;
    }
    this.store(key, state);
  }

  private store(key: string, state: TopGroup): void {
    if (state.candidates > 0) this.groups.put(key, state);
    else this.groups.delete(key);
  }

  private *forget(key: string): Generator<void> {
    for (const place of this.ranking.places(key)) yield this.out.forget(this.ranking.resultOf(key, place));
    if (this.ranking.lists.get(key) !== undefined) this.ranking.lists.delete(key);
    else for (const [entry] of this.candidates.scan({ prefix: key })) yield this.candidates.delete(entry);
    this.countShown(-(this.groups.get(key)?.shown ?? 0));
    this.groups.delete(key);
    this.forgotten.count++;
  }

  private countShown(more: number): void {
    if (more !== 0) this.totals.put("shown", (this.totals.get("shown") ?? 0) + more);
  }
}

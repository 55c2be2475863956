import { type Finding, filtersLeft, inputKind, type JoinPlan, rowKeyOfJoin } from "@casement/topology";
import type { KeyReader } from "../../expressions/reader.ts";
import type {
  Answers,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { TableOperator } from "../../operator-interface/table.ts";
import {
  type Change,
  copyOfRow,
  isSameRow,
  type Row,
  recordOfChange,
  rowOfRecord,
} from "../../records/change.ts";
import { keyText } from "../../records/keys.ts";
import { keyOnlyCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { compileCondition } from "./condition.ts";
import { IndexedRows } from "./indexed-rows.ts";
import { PairMaker } from "./pairs.ts";
import { AnyPartner } from "./tables/any-partner.ts";
import { describeTables, explainRow, findLeftOut } from "./tables/inspector.ts";
import { ManyPartners, partnerStores } from "./tables/many-partners.ts";
import type { Matching, Tables } from "./tables/matching.ts";
import { OnePartner } from "./tables/one-partner.ts";
import { TableSide } from "./tables/table-side.ts";
import { NO_KEY, type SideName } from "./tally.ts";
import { NoMatchWatch } from "./watch.ts";

/**
 * SQL's join of the present rows. A step's changes go into the two sides as they come. At the join's turn, each result
 * that they touch is worked out as it was and as it is, and sent at once, so that a million of them need no memory.
 */
export class TwoTableJoin implements Operator {
  private readonly sides: Tables;
  /** The same, but that its `where` counts no surprises, as a question must change nothing. */
  private readonly inspected: Tables;
  private readonly matching: Matching;
  private readonly presentRows: Matching;
  private readonly keyOf: Record<SideName, KeyReader>;
  private readonly noMatch: NoMatchWatch;
  private work: Generator<void> | null = null;

  constructor(
    private readonly node: JoinPlan,
    private readonly context: OperatorContext,
  ) {
    this.keyOf = { left: context.compile.key(node.leftKey), right: context.compile.key(node.rightKey) };
    this.noMatch = new NoMatchWatch(context);
    const rightRows =
      inputKind(node, "right") === "table"
        ? IndexedRows.derived(context, "right", node.rightKey !== null)
        : new IndexedRows(context.store("table", recordCodec), null);
    const pairMaker = new PairMaker(node, context);
    this.sides = {
      left: new TableSide(
        context,
        "left",
        IndexedRows.derived(context, "left", node.leftKey !== null),
        node.kind === "left" || node.kind === "outer",
      ),
      right: new TableSide(context, "right", rightRows, node.kind === "outer"),
      alone: context.derivedStore("alone", keyOnlyCodec),
      out: context.tableOutput(),
      arePartners: partnerTest(node, context, this.noMatch),
      resultOf: (key, left, right) => pairMaker.pair(key, context.step.timestamp, left, right),
    };
    // Only the plan's own expressions are watched, and no copy of them.
    this.inspected = { ...this.sides, arePartners: partnerTest(structuredClone(node), context, null) };
    const stores = partnerStores(context);
    const rule = { wantsPartner: node.kind === "semi", hasCondition: node.where !== null };
    const matchingOf = (tables: Tables) => {
      if (filtersLeft(node)) return new AnyPartner(tables, rule);
      return rowKeyOfJoin(node) === "both" ? new ManyPartners(tables, stores) : new OnePartner(tables);
    };
    this.matching = matchingOf(this.sides);
    this.presentRows = matchingOf(this.inspected);
  }

  readonly tables: TableOperator = {
    changes: (port) => (change) => this.receiveChange(port as SideName, change),
    settle: () => this.settle(),
    rows: () => this.presentRows.rows(),
  };

  readonly state: OperatorState = {
    save: () => ({}),
    load() {},
    metrics: () => {
      const { left, right, alone } = this.sides;
      return { stateBytes: left.rows.bytes + right.rows.bytes + alone.bytes + this.matching.bytes };
    },
  };

  readonly answers: Answers = {
    join: ({ search }) => describeTables(this.inspected, this.matching.pairs, search),
    missingFromJoin: ({ key, side = "left" }) => explainRow(this.node, this.inspected, key, side),
  };

  surprises(): Finding[] {
    return findLeftOut(this.node, this.sides, this.matching.pairs);
  }

  /** For the lineage: the key of a left row's first partner. */
  partnerOf(leftKey: string): string | null {
    const { left, right, arePartners } = this.inspected;
    const row = left.rows.get(leftKey);
    for (const [key, candidate] of right.rows.under(row?.key ?? null))
      if (arePartners(row, candidate)) return key;
    return null;
  }

  /** Right events count as `latest` would keep them. */
  input(): Receiver {
    const { right } = this.sides;
    return (record) => {
      const key = keyText(this.keyOf.right(record));
      if (key === null) return this.context.drop(record.withKey(null), "no-key", NO_KEY);
      const row = record.isTombstone ? null : rowOfRecord(record, key);
      if (!isSameRow(right.rows.get(key), row)) this.set(right, key, row);
    };
  }

  private receiveChange(name: SideName, change: Change): void {
    const { key, after } = change;
    const side = this.sides[name];
    const row = after && copyOfRow(after, keyText(this.keyOf[name](after)));
    // It is held all the same, to take its earlier version back and to say why it is missing.
    this.set(side, key, row);
    if (after !== null && row?.key === null && !side.isKept && !filtersLeft(this.node))
      this.context.drop(recordOfChange(change), "no-key", NO_KEY);
  }

  private set(side: TableSide, key: string, row: Row | null): void {
    const joinKey = row?.key ?? null;
    if (joinKey !== null) this.noMatch.saw(side.name, joinKey);
    side.set(key, row);
  }

  private settle(): boolean {
    const { left, right } = this.sides;
    const changed = left.changed.size + right.changed.size;
    if (this.work === null && changed === 0) return false;
    // A dozen generators would cost such a step more than its work does.
    if (this.work === null && changed === 1 && this.matching.settleSole?.()) {
      left.changed.clearFirst();
      right.changed.clearFirst();
      if (this.matching.pairs > 0) this.noMatch.matched();
      return false;
    }
    this.work ??= this.sendChanges();
    if (this.work.next().done) this.work = null;
    return this.work !== null;
  }

  private *sendChanges(): Generator<void> {
    yield* this.matching.settle();
    yield* this.sides.left.changed.clear();
    yield* this.sides.right.changed.clear();
    if (this.matching.pairs > 0) this.noMatch.matched();
  }
}

function partnerTest(
  node: JoinPlan,
  context: OperatorContext,
  watch: NoMatchWatch | null,
): Tables["arePartners"] {
  const passes = compileCondition(node, context, watch);
  return (left, right) =>
    left !== null &&
    right !== null &&
    left.key !== null &&
    left.key === right.key &&
    (passes === null || passes(left.key, 0, left, right));
}

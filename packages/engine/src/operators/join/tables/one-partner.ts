import type { PresentRows } from "../../../operator-interface/table.ts";
import type { Row } from "../../../records/change.ts";
import type { KeyRange } from "../../../state/keyed-store.ts";
import type { Matching, Tables } from "./matching.ts";
import type { RowStep } from "./table-side.ts";

/**
 * For right rows that are matched by their own key. A left row then has at most one partner, and its result has its
 * key. In an outer join both sides go by their own keys, so a right row without a partner has that key to itself.
 */
export class OnePartner implements Matching {
  readonly bytes = 0;

  constructor(private readonly tables: Tables) {}

  get pairs(): number {
    return this.tables.left.rows.size - this.tables.alone.size;
  }

  *settle(): Generator<void> {
    const { left, right } = this.tables;
    for (const row of left.changes()) yield this.sendLeft(row);
    for (const { key, before, after } of right.changes()) {
      if (!right.isKept) for (const row of left.unchangedUnder(key)) yield this.send(row, before, after);
      else if (!left.changed.has(key)) this.send(left.stepOf(key), before, after);
      yield;
    }
  }

  settleSole(): boolean {
    const { left, right } = this.tables;
    const [leftKey, rightKey] = [left.changed.firstKey, right.changed.firstKey];
    if (leftKey !== null) {
      this.sendLeft(left.soleStep(leftKey));
      return true;
    }
    if (rightKey === null || !(right.isKept || left.rows.isByOwnKey)) return false;
    const { before, after } = right.soleStep(rightKey);
    const partner = left.stepOf(rightKey);
    if (right.isKept || partner.after !== null) this.send(partner, before, after);
    return true;
  }

  rows(): PresentRows {
    const { left, right } = this.tables;
    const size = right.isKept ? null : left.isKept ? left.rows.size : this.pairs;
    return { size, isOrdered: !right.isKept, scan: (range) => this.scan(right.isKept ? undefined : range) };
  }

  private *scan(range: KeyRange | undefined): Generator<Row | null> {
    const { left, right, arePartners } = this.tables;
    for (const [key, row] of left.rows.scan(range)) {
      const partner = row.key === null ? null : right.rows.get(row.key);
      yield this.resultOf(key, row, partner, arePartners(row, partner));
    }
    if (!right.isKept) return;
    for (const [key, row] of right.rows.scan())
      yield left.rows.get(key) === null ? this.resultOf(key, null, row, false) : null;
  }

  private joinKeyOf(rowKey: string, row: Row | null): string | null {
    return this.tables.right.isKept ? rowKey : (row?.key ?? null);
  }

  private sendLeft(row: RowStep): void {
    const { right } = this.tables;
    const [from, to] = [this.joinKeyOf(row.key, row.before), this.joinKeyOf(row.key, row.after)];
    const was = from === null ? null : right.stepOf(from);
    const is = to === from ? was : to === null ? null : right.stepOf(to);
    this.send(row, was?.before ?? null, is?.after ?? null);
  }

  private send({ key, before, after }: RowStep, rightBefore: Row | null, rightAfter: Row | null): void {
    const { alone, out, arePartners } = this.tables;
    const [wasPair, isPair] = [arePartners(before, rightBefore), arePartners(after, rightAfter)];
    const [wasAlone, isAlone] = [before !== null && !wasPair, after !== null && !isPair];
    if (isAlone && !wasAlone) alone.put(key, true);
    if (wasAlone && !isAlone) alone.delete(key);
    out.send(
      key,
      this.resultOf(key, before, rightBefore, wasPair),
      this.resultOf(key, after, rightAfter, isPair),
    );
  }

  private resultOf(key: string, leftRow: Row | null, rightRow: Row | null, isPair: boolean): Row | null {
    const { left, right, resultOf } = this.tables;
    if (isPair) return resultOf(key, leftRow, rightRow);
    if (leftRow !== null) return left.isKept ? resultOf(key, leftRow, null) : null;
    return rightRow !== null && right.isKept ? resultOf(key, null, rightRow) : null;
  }
}

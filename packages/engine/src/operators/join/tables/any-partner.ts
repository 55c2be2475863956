import type { PresentRows } from "../../../operator-interface/table.ts";
import { copyOfRow, type Row } from "../../../records/change.ts";
import type { KeyRange } from "../../../state/keyed-store.ts";
import type { Matching, Tables } from "./matching.ts";
import { joinKeysOf, type RowStep } from "./table-side.ts";

export interface PartnerRule {
  /** True for a semi join, and false for an anti join. */
  wantsPartner: boolean;
  /** Without one, the left rows of a join key either all have a partner, or none has. */
  hasCondition: boolean;
}

/** For a semi or anti join, whose results are left rows. The search for a row's partners ends at the first. */
export class AnyPartner implements Matching {
  readonly bytes = 0;

  constructor(
    private readonly tables: Tables,
    private readonly rule: PartnerRule,
  ) {}

  get pairs(): number {
    return this.tables.left.rows.size - this.tables.alone.size;
  }

  *settle(): Generator<void> {
    const { left, right, arePartners } = this.tables;
    for (const row of left.changes()) yield this.send(row, yield* this.findsPartner(row.after));
    for (const partner of right.changes()) {
      for (const joinKey of joinKeysOf(partner)) {
        for (const row of left.unchangedUnder(joinKey)) {
          const had = this.hasPartner(row.key);
          const has =
            arePartners(row.after, partner.after) ||
            (had && (!arePartners(row.after, partner.before) || (yield* this.findsPartner(row.after))));
          if (has === had && !this.rule.hasCondition) break;
          yield has === had ? undefined : this.send(row, has);
        }
      }
      yield;
    }
  }

  rows(): PresentRows {
    const size = this.rule.wantsPartner ? this.pairs : this.tables.alone.size;
    return { size, isOrdered: true, scan: (range) => this.scan(range) };
  }

  private *scan(range: KeyRange | undefined): Generator<Row | null> {
    for (const [key, row] of this.tables.left.rows.scan(range))
      yield this.resultOf(key, row, this.hasPartner(key));
  }

  private *findsPartner(row: Row | null): Generator<void, boolean> {
    const { right, arePartners } = this.tables;
    for (const [, candidate] of right.rows.under(row?.key ?? null)) {
      if (arePartners(row, candidate)) return true;
      yield;
    }
    return false;
  }

  /** As of the row's last result. */
  private hasPartner(rowKey: string): boolean {
    return this.tables.alone.get(rowKey) === undefined;
  }

  private send({ key, before, after }: RowStep, has: boolean): void {
    const { alone, out } = this.tables;
    const had = this.hasPartner(key);
    const isAlone = after !== null && !has;
    if (isAlone && had) alone.put(key, true);
    if (!isAlone && !had) alone.delete(key);
    out.send(key, this.resultOf(key, before, had), this.resultOf(key, after, has));
  }

  private resultOf(key: string, row: Row | null, hasPartner: boolean): Row | null {
    return row !== null && hasPartner === this.rule.wantsPartner ? copyOfRow(row, key) : null;
  }
}

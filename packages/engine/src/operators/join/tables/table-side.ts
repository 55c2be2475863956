import type { OperatorContext } from "../../../operator-interface/operator.ts";
import type { Row } from "../../../records/change.ts";
import { rowOrNullCodec, StepMap } from "../../common/step-map.ts";
import type { IndexedRows } from "../indexed-rows.ts";
import type { SideName } from "../tally.ts";

/** A row at the start of the step and at its end. Each has its join key as its key, and null is no row. */
export interface RowStep {
  /** The row's own key. */
  readonly key: string;
  readonly before: Row | null;
  readonly after: Row | null;
}

/** One input of a join of two tables: its rows as they are now, and what this step has done to them. */
export class TableSide {
  /** By row key: the row as the step found it. */
  readonly changed: StepMap<Row | null>;
  private lastSet: Row | null = null;

  constructor(
    context: OperatorContext,
    readonly name: SideName,
    readonly rows: IndexedRows,
    /** Its rows that have no partner are in the result. */
    readonly isKept: boolean,
  ) {
    this.changed = new StepMap(context, `${name} changed`, rowOrNullCodec);
  }

  set(key: string, after: Row | null): void {
    const present = this.rows.get(key);
    if (!this.changed.has(key)) this.changed.add(key, present);
    this.rows.replace(key, present, after);
    this.lastSet = after;
  }

  /** For a step that has changed just this key. */
  soleStep(key: string): RowStep {
    return { key, before: this.changed.get(key) ?? null, after: this.lastSet };
  }

  stepOf(key: string): RowStep {
    const [before, after] = [this.changed.get(key), this.rows.get(key)];
    return { key, before: before === undefined ? after : before, after };
  }

  *changes(): Generator<RowStep> {
    for (const [key, before] of this.changed.entries()) yield { key, before, after: this.rows.get(key) };
  }

  *unchangedUnder(joinKey: string | null): Generator<RowStep> {
    for (const [key, row] of this.rows.under(joinKey)) {
      if (!this.changed.has(key)) yield { key, before: row, after: row };
    }
  }
}

/** The join keys that a row had before the step and has after it, each once. */
export function joinKeysOf({ before, after }: RowStep): string[] {
  const [from, to] = [before?.key ?? null, after?.key ?? null];
  return (from === to ? [from] : [from, to]).filter((key) => key !== null);
}

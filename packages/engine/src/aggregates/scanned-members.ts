import type { Aggregate, Expression, Json } from "@casement/topology";
import type { ExpressionCompiler } from "../expressions/compiler.ts";
import type { ScannedField } from "../expressions/scanned.ts";
import type { ScannedRecord } from "../records/scanned-record.ts";

interface Grouping {
  groupBy: Expression | null;
  groupFields: readonly { value: Expression }[] | null;
}

/** With one named group, its value is the key. */
export function onlyGroupField({ groupFields }: Grouping): Expression | undefined {
  return groupFields?.length === 1 ? groupFields[0]?.value : undefined;
}

/** Reads a scanned record's key, and what `compileInput` would give its aggregates. */
export class ScannedMembers {
  private constructor(
    /** Null where the record's key is the group. */
    private readonly group: ScannedField | null,
    /** Null for a count of all records. */
    private readonly fields: (ScannedField | null)[],
    private readonly isNamed: boolean,
  ) {}

  /** Null unless all are plain fields. Call it once their expressions have been compiled. */
  static of(
    { groupBy, groupFields }: Grouping,
    aggregates: readonly Aggregate[],
    compile: ExpressionCompiler,
  ): ScannedMembers | null {
    if (groupFields !== null && groupFields.length !== 1) return null;
    const key = groupFields?.[0]?.value ?? groupBy;
    const group = key && compile.scannedField(key);
    const fields = aggregates.map(({ of }) => of && compile.scannedField(of));
    const isPlain = aggregates.every(
      ({ fn, of, where }, index) =>
        where === null && fn !== "minBy" && fn !== "maxBy" && (of === null || fields[index] !== null),
    );
    return isPlain && (key === null || group !== null)
      ? new ScannedMembers(group, fields, groupFields !== null)
      : null;
  }

  /** Fills `inputs`. False if the record must be read as any other. */
  read(record: ScannedRecord, inputs: Json[]): boolean {
    const { group, fields } = this;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as ScannedField | null;
      if (field === null) {
        inputs[index] = true;
        continue;
      }
      const number = field.number(record);
      if (!Number.isNaN(number)) inputs[index] = number;
      else if (field.isText(record)) inputs[index] = record.text(field.slot);
      else return false;
    }
    if (group === null) return record.hasKey;
    // A named group's text may not be its own key, as `isKeyedAsList` says.
    return group.isKey(record) && !(this.isNamed && record.isTextInBrackets(group.slot));
  }

  /** Where the key of a record that has been read stands. */
  keySlot(record: ScannedRecord): number {
    return this.group === null ? record.keySlot : this.group.slot;
  }
}

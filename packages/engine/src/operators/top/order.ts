import type { Json, PlanNodeOf } from "@casement/topology";
import type { WantedField } from "../../decoding/places.ts";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Reader } from "../../expressions/reader.ts";
import type { StreamRecord } from "../../records/record.ts";
import { rankKey } from "../../state/rank-key.ts";

/** Sorts in front of every `rankKey`. */
const NULL_FIRST = "!";

/** Reads where a record ranks. Most don't reach the top, which `lead` tells with no text made. */
export class OrderReader {
  /** As in `Listed`, of the record that was read last. */
  lead = Number.NaN;
  /** The field that `lead` is. Null if it is anything else. */
  readonly leadField: WantedField | null;
  private readonly parts: PlanNodeOf<"top">["orderBy"];
  private readonly readers: Reader<Json>[];
  private readonly values: Json[];

  constructor({ orderBy }: PlanNodeOf<"top">, compile: ExpressionCompiler) {
    this.parts = orderBy;
    this.readers = orderBy.map(({ by }) => compile.value(by));
    this.values = orderBy.map(() => null);
    this.leadField = orderBy[0] ? compile.fieldOf(orderBy[0].by) : null;
  }

  read(record: StreamRecord): this {
    const { readers, values } = this;
    for (let index = 0; index < readers.length; index++)
      values[index] = (readers[index] as Reader<Json>)(record);
    this.lead = this.leadOf(values[0]);
    return this;
  }

  leadOf(first: Json | undefined): number {
    return typeof first !== "number" ? Number.NaN : this.parts[0]?.descending ? -first : first;
  }

  /** The part of its entry that says where it ranks. */
  text(): string {
    return this.parts.reduce((text, { descending, nullsFirst }, index) => {
      const value = this.values[index] as Json;
      return text + (nullsFirst && value === null ? NULL_FIRST : rankKey(value, descending));
    }, "");
  }

  /** As in `Listed`. */
  order(): string | null {
    return this.parts.length === 1 && !Number.isNaN(this.lead) ? null : this.text();
  }
}

import type { OperatorContext } from "../../operator-interface/operator.ts";
import type { Row } from "../../records/change.ts";
import { entriesOf, type KeyedStore, type ValueCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";

export const rowOrNullCodec: ValueCodec<Row | null> = {
  write(row, writer) {
    writer.number(row === null ? 0 : 1);
    if (row !== null) recordCodec.write(row, writer);
  },
  read: (reader) => (reader.number() === 0 ? null : recordCodec.read(reader)),
  bytes: (row) => row?.sizeBytes ?? 0,
};

/**
 * What a node notes by key during one step. A step may be a transaction of any size, so what a plain map has no room
 * for goes to a keyed store. It is empty between steps.
 */
export class StepMap<Value> {
  /** Most steps note one key, which needs no map. */
  firstKey: string | null = null;
  private firstValue: Value | undefined;
  private readonly next = new Map<string, Value>();
  private readonly rest: KeyedStore<Value>;
  private readonly capacity: number;

  constructor(context: OperatorContext, name: string, codec: ValueCodec<Value>) {
    this.rest = context.store(name, codec);
    this.capacity = context.stepCapacity;
  }

  get size(): number {
    return (this.firstKey === null ? 0 : 1) + this.next.size + this.rest.size;
  }

  get(key: string): Value | undefined {
    if (key === this.firstKey) return this.firstValue;
    const value = this.next.size === 0 ? undefined : this.next.get(key);
    return value !== undefined || this.rest.size === 0 ? value : this.rest.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** The key must be new. */
  add(key: string, value: Value): void {
    if (this.firstKey === null && this.capacity > 0) {
      this.firstKey = key;
      this.firstValue = value;
    } else if (this.next.size + 1 < this.capacity) this.next.set(key, value);
    else this.rest.put(key, value);
  }

  /** Those of the plain map as they came, and then the rest by key, wherever they lie. */
  *entries(): Generator<[string, Value]> {
    if (this.firstKey !== null) yield [this.firstKey, this.firstValue as Value];
    yield* this.next;
    if (this.rest.size > 0) for (const [key, value] of entriesOf(this.rest)) yield [String(key), value];
  }

  clearFirst(): void {
    this.firstKey = null;
    this.firstValue = undefined;
  }

  *clear(): Generator<void> {
    this.clearFirst();
    if (this.next.size > 0) this.next.clear();
    if (this.rest.size > 0) for (const [key] of entriesOf(this.rest)) yield this.rest.delete(key);
  }
}

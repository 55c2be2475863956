import { ownText } from "../decoding/text.ts";
import { RowTable } from "./row-table.ts";

/** A map entry, a string's header and the slots that point to them. */
export const KEY_OVERHEAD_BYTES = 96;

/** Names each key by a small integer, so that a record costs one lookup by text and state holds no strings. */
export class KeyTable {
  /** Numbers that the owner keeps per key. */
  readonly columns: RowTable;
  private readonly ids = new Map<string, number>();
  private readonly names: (string | undefined)[] = [];
  private textBytes = 0;

  constructor(blank: readonly number[] = []) {
    this.columns = new RowTable(blank);
  }

  get size(): number {
    return this.ids.size;
  }

  get bytes(): number {
    return this.size * KEY_OVERHEAD_BYTES + this.textBytes + this.columns.bytes;
  }

  find(name: string): number | undefined {
    return this.ids.get(name);
  }

  intern(name: string): number {
    return this.ids.get(name) ?? this.insert(ownText(name));
  }

  nameOf(key: number): string {
    return this.names[key] as string;
  }

  release(key: number): void {
    const name = this.nameOf(key);
    this.ids.delete(name);
    this.names[key] = undefined;
    this.columns.free(key);
    this.textBytes -= name.length;
  }

  /** Every key in use. */
  all(): Int32Array {
    const keys = new Int32Array(this.size);
    let count = 0;
    for (let key = 0; key < this.names.length; key++) if (this.names[key] !== undefined) keys[count++] = key;
    return keys;
  }

  private insert(name: string): number {
    const key = this.columns.allocate();
    this.ids.set(name, key);
    this.names[key] = name;
    this.textBytes += name.length;
    return key;
  }
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

import { ownText } from "../decoding/text.ts";
import { type CompactKey, keyNumber } from "../records/keys.ts";
import { ABSENT, IntMap } from "./int-map.ts";
import { RowTable } from "./row-table.ts";

/** A map entry, a string's header and the slots that point to them. */
export const KEY_OVERHEAD_BYTES = 80;

/** Names each key by a small integer, so that a record costs one lookup and state holds no strings. */
export class KeyTable {
  /** Numbers that the owner keeps per key. */
  readonly columns: RowTable;
  private readonly byText = new Map<string, number>();
  private readonly byNumber = new IntMap();
  private readonly names: (CompactKey | undefined)[] = [];
  private textBytes = 0;

  constructor(blank: readonly number[] = []) {
    this.columns = new RowTable(blank);
  }

  get size(): number {
    return this.columns.size;
  }

  get bytes(): number {
    return this.size * KEY_OVERHEAD_BYTES + this.textBytes + this.columns.bytes;
  }

  find(name: CompactKey): number | undefined {
    const number = keyNumber(name);
    if (number < 0) return this.byText.get(name as string);
    const key = this.byNumber.get(number);
    return key === ABSENT ? undefined : key;
  }

  /** Mostly the key that a whole number names, but possibly another one, or -1. */
  guess(number: number): number {
    return this.byNumber.guess(number);
  }

  intern(name: CompactKey): number {
    return this.find(name) ?? this.insert(name);
  }

  nameOf(key: number): string {
    return String(this.names[key]);
  }

  compactNameOf(key: number): CompactKey {
    return this.names[key] as CompactKey;
  }

  release(key: number): void {
    const name = this.compactNameOf(key);
    if (typeof name === "number") {
      this.byNumber.delete(name);
    } else {
      this.byText.delete(name);
      this.textBytes -= name.length;
    }
    this.names[key] = undefined;
    this.columns.free(key);
  }

  /** Every key in use. */
  all(): Int32Array {
    const keys = new Int32Array(this.size);
    let count = 0;
    for (let key = 0; key < this.names.length; key++) if (this.names[key] !== undefined) keys[count++] = key;
    return keys;
  }

  /** Orders keys as their texts, without making a text of a number. */
  compare(a: number, b: number): number {
    const first = this.compactNameOf(a);
    const second = this.compactNameOf(b);
    if (typeof first === "number" && typeof second === "number") return compareDigits(first, second);
    return compareText(String(first), String(second));
  }

  private insert(name: CompactKey): number {
    const key = this.columns.allocate();
    const number = keyNumber(name);
    if (number >= 0) {
      this.byNumber.add(number, key);
      this.names[key] = number;
    } else {
      const text = ownText(name as string);
      this.byText.set(text, key);
      this.names[key] = text;
      this.textBytes += text.length;
    }
    return key;
  }
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** "10" goes before "9": both are padded with zeros to one length, and a tie goes to the shorter. */
function compareDigits(a: number, b: number): number {
  const padded = (number: number) => {
    let value = number;
    while (value > 0 && value < 1e8) value *= 10;
    return value;
  };
  return padded(a) - padded(b) || a - b;
}

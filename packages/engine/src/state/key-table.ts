import { TextCode } from "../decoding/layout.ts";
import { ownText } from "../decoding/text.ts";
import { NO_CODE, notedText } from "../decoding/text-codes.ts";
import { type CompactKey, keyCode, keyNumber, keyText } from "../records/keys.ts";
import { ABSENT, IntMap, zeroIfNone } from "./int-map.ts";
import { RowTable } from "./row-table.ts";

/** A map entry, a string's header and the slots that point to them. */
export const KEY_OVERHEAD_BYTES = 80;

/** Names each key by a small integer, so that a record costs one lookup and state holds no strings. */
export class KeyTable {
  /** Numbers that the owner keeps per key. */
  readonly columns: RowTable;
  private readonly byCode = new IntMap();
  /** The texts that have no code, or whose code another had when they came. */
  private readonly byText = new Map<string, number>();
  /** By key: its code in `byCode`, or NO_CODE. */
  private readonly codes: number[] = [];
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
    const code = keyCode(name);
    const key = code === NO_CODE ? ABSENT : this.byCode.get(code);
    if (code >= 0 && code < TextCode.Lowest) return key === ABSENT ? undefined : key;
    if (key !== ABSENT && (this.names[key] as string) === name) return key;
    return this.byText.size === 0 ? undefined : this.byText.get(name as string);
  }

  /**
   * For reading ahead: replaces each code with its key, or 0 if it has none. Gives a number
   * that the caller must keep, or the compiler would leave out the reads.
   */
  guess(codes: Int32Array, count: number): number {
    const { byCode, names } = this;
    const hasTexts = (codes[0] as number) >= TextCode.Lowest;
    let sum = 0;
    for (let at = 0; at < count; at++) sum += byCode.guess(codes[at] as number);
    for (let at = 0; at < count; at++) codes[at] = zeroIfNone(byCode.get(codes[at] as number));
    for (let at = 0; at < count && hasTexts; at++)
      sum += Number(typeof names[codes[at] as number] === "string");
    return sum;
  }

  /** For reading ahead: reads what naming these keys and releasing them will. Gives a number, as `guess` does. */
  fetch(keys: Int32Array, count: number): number {
    const { byCode, codes, names, columns } = this;
    let sum = 0;
    for (let at = 0; at < count; at++) {
      const key = keys[at] as number;
      sum += columns.peek(key) + (codes[key] as number);
    }
    for (let at = 0; at < count; at++) sum += byCode.guess(codes[keys[at] as number] as number);
    for (let at = 0; at < count; at++) {
      const name = names[keys[at] as number];
      if (typeof name === "string") sum += name.charCodeAt(name.length - 1);
    }
    return sum;
  }

  intern(name: CompactKey): number {
    return this.find(name) ?? this.insert(name);
  }

  nameOf(key: number): string {
    return keyText(this.compactNameOf(key)) as string;
  }

  compactNameOf(key: number): CompactKey {
    return this.names[key] as CompactKey;
  }

  release(key: number): void {
    const name = this.compactNameOf(key);
    const code = this.codes[key] as number;
    if (code === NO_CODE) this.byText.delete(name as string);
    else this.byCode.delete(code);
    if (typeof name === "string") this.textBytes -= name.length;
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
    if (typeof first === "string" && typeof second === "string") return compareText(first, second);
    return compareText(String(first), String(second));
  }

  private insert(name: CompactKey): number {
    const key = this.columns.allocate();
    const number = keyNumber(name);
    const kept = number >= 0 ? number : (notedText(name as string) ?? ownText(name as string));
    const code = keyCode(name);
    const isFirst = code !== NO_CODE && this.byCode.get(code) === ABSENT;
    if (isFirst) this.byCode.add(code, key);
    else this.byText.set(kept as string, key);
    this.codes[key] = isFirst ? code : NO_CODE;
    this.names[key] = kept;
    if (typeof kept === "string") this.textBytes += kept.length;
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

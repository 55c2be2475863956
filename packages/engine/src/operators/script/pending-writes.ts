import type { Json } from "@casement/topology";
import { SortedMap } from "../../state/sorted-map.ts";

/** Roughly what the host spends on one pending write, besides its text. */
const writeOverheadBytes = 100;

export interface Write {
  key: string;
  /** Undefined stands for a deletion. */
  value: Json | undefined;
  expiresAt: number | undefined;
  bytes: number;
}

/** What the call in hand has written, within its memory limit. */
export class PendingWrites {
  /** The last write of each key. */
  entries: Write[] = [];
  /** Undefined stands for a deletion. */
  readonly timers = new Map<string, number | undefined>();
  /** Each key's place in `entries`. Most calls write one key, and don't pay for a tree. */
  private places: SortedMap<number> | null = null;
  private bytes = 0;

  constructor(private readonly limitMb: number) {}

  entry(key: string): Write | undefined {
    const place = this.placeOf(key);
    return place === undefined ? undefined : this.entries[place];
  }

  entriesWith(prefix: string): Write[] {
    if (this.places === null) return this.entries.filter(({ key }) => key.startsWith(prefix));
    return Array.from(this.places.scan({ prefix }), ([, place]) => this.entries[place] as Write);
  }

  /** Gives the `bytes` of a write, or refuses it before its value is built. */
  measureEntry(key: string, textLength: number): number {
    const bytes = writeOverheadBytes + key.length + textLength;
    this.requireRoom(bytes - (this.entry(key)?.bytes ?? 0));
    return bytes;
  }

  setEntry(write: Write): void {
    const { entries } = this;
    const place = this.placeOf(write.key) ?? entries.length;
    this.bytes += write.bytes - (entries[place]?.bytes ?? 0);
    entries[place] = write;
    if (entries.length === 1) return;
    if (this.places === null) {
      this.places = new SortedMap();
      this.places.set((entries[0] as Write).key, 0);
    }
    this.places.set(write.key, place);
  }

  setTimer(key: string, time: number | undefined): void {
    const bytes = this.timers.has(key) ? 0 : writeOverheadBytes + key.length;
    this.requireRoom(bytes);
    this.bytes += bytes;
    this.timers.set(key, time);
  }

  clear(): void {
    if (this.entries.length > 0) this.entries = [];
    if (this.timers.size > 0) this.timers.clear();
    this.places = null;
    this.bytes = 0;
  }

  private placeOf(key: string): number | undefined {
    if (this.places) return this.places.get(key);
    return this.entries[0]?.key === key ? 0 : undefined;
  }

  private requireRoom(bytes: number): void {
    if (this.bytes + bytes <= this.limitMb * 2 ** 20) return;
    throw new RangeError(
      `One call can write at most ${this.limitMb} MB to the store, as its memory limit says.`,
    );
  }
}

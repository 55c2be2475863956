import { Found, Result } from "./layout.ts";
import { shortText } from "./text.ts";
import { codeSeed } from "./text-codes.ts";
import type { ScannerModule } from "./wasm.ts";

/** For so many records, a field whose texts hardly repeat is kept out. Its strings then die young. */
const REST_RECORDS = 4_000_000;
/** The strings of so many stay in the processor's cache by themselves. */
const FEW_TEXTS = 4096;

/** What the numbers in the module's dictionary mean, until that is next emptied. */
export interface Dictionary {
  /** How often it has been emptied. */
  readonly generation: number;
  /** By number. A string is made when it is first asked for. */
  readonly strings: (string | undefined)[];
}

let dictionary: Dictionary = { generation: 0, strings: [] };
/** How often a string has been asked for. */
let asked = 0;

/** Call it before the fields of a group are looked up, as it may take back all numbers. */
export function makeRoomForTexts(module: ScannerModule): Dictionary {
  if (module.exports.isFullOfTexts()) {
    module.exports.forgetTexts();
    dictionary = { generation: dictionary.generation + 1, strings: [] };
  }
  return dictionary;
}

/** The texts of one field. One that was seen lately gives the same string again, which spares making it. */
export class TextColumn {
  /** Keeps the compiler from leaving out the reads of `fetch`. */
  made = 0;
  private generation = dictionary.generation;
  private asked = 0;
  private records = 0;
  private added = 0;
  private restingFor = 0;

  /** Codes and numbers the texts among `count` results, which lie `stride` bytes apart. */
  lookUp(module: ScannerModule, first: number, stride: number, count: number): void {
    const { generation, strings } = dictionary;
    if (this.generation !== generation) {
      if (this.added * 2 > this.records) this.restingFor = REST_RECORDS;
      [this.generation, this.records, this.added] = [generation, 0, 0];
    }
    const keeps = this.restingFor <= 0;
    const numbers = module.exports.lookUpTexts(first, stride, count, codeSeed, keeps);
    if (keeps) this.records += count;
    else this.restingFor -= count;
    this.added += numbers - strings.length;
    while (strings.length < numbers) strings.push(undefined);
    // Not while the nodes go by the numbers alone.
    const areAskedFor = (asked - this.asked) * 4 > count;
    this.asked = asked;
    if (keeps && areAskedFor && numbers > FEW_TEXTS) this.fetch(module.words, first, stride, count);
  }

  /** Reads the strings' places in one tight loop, so that the waits for memory overlap. */
  private fetch(words: Int32Array, first: number, stride: number, count: number): void {
    if ((words[(first + Result.Found) >> 2] as number) < Found.NumberedText) return;
    const all = dictionary.strings;
    let made = 0;
    for (let result = first; result < first + stride * count; result += stride) {
      const number = (words[(result + Result.Found) >> 2] as number) - Found.NumberedText;
      if (number >= 0 && all[number] !== undefined) made++;
    }
    this.made = made;
  }
}

/** For a result that has a code. */
export function textOf(
  { strings: known }: Dictionary,
  found: number,
  bytes: Uint8Array,
  start: number,
  end: number,
): string {
  if (found === Found.CodedText) return shortText(bytes, start, end);
  const number = found - Found.NumberedText;
  asked++;
  // Not `??=`, which reads the string to tell that it is not null, and so may wait for memory.
  if (known[number] === undefined) known[number] = shortText(bytes, start, end);
  return known[number];
}

import { Found, Result } from "./layout.ts";
import { shortText } from "./text.ts";
import { codeSeed } from "./text-codes.ts";
import type { ScannerModule } from "./wasm.ts";

/** For so many records, a field whose texts hardly repeat is kept out. Its strings then die young. */
const REST_RECORDS = 4_000_000;
/** The strings of so many stay in the processor's cache by themselves. */
const FEW_TEXTS = 4096;

/** By their numbers in the module's dictionary. A string is made when it is first asked for. */
let strings: (string | undefined)[] = [];
/** How often the dictionary has been emptied. */
let generation = 0;

/** Call it before the fields of a group are looked up, as it may take back all numbers. */
export function makeRoomForTexts(module: ScannerModule): void {
  if (!module.exports.isFullOfTexts()) return;
  module.exports.forgetTexts();
  strings = [];
  generation++;
}

/** The texts of one field. One that was seen lately gives the same string again, which spares making it. */
export class TextColumn {
  /** Keeps the compiler from leaving out the reads of `fetch`. */
  made = 0;
  private generation = generation;
  private records = 0;
  private added = 0;
  private restingFor = 0;

  /** Codes and numbers the texts among `count` results, which lie `stride` bytes apart. */
  lookUp(module: ScannerModule, first: number, stride: number, count: number): void {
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
    if (keeps && numbers > FEW_TEXTS) this.fetch(module.words, first, stride, count);
  }

  /** Reads the strings' places in one tight loop, so that the waits for memory overlap. */
  private fetch(words: Int32Array, first: number, stride: number, count: number): void {
    if ((words[(first + Result.Found) >> 2] as number) < Found.NumberedText) return;
    const all = strings;
    let made = 0;
    for (let result = first; result < first + stride * count; result += stride) {
      const number = (words[(result + Result.Found) >> 2] as number) - Found.NumberedText;
      if (number >= 0 && all[number] !== undefined) made++;
    }
    this.made = made;
  }
}

/** For a result that has a code. */
export function codedTextAt(module: ScannerModule, result: number, found: number): string {
  if (found === Found.CodedText) return makeText(module, result);
  const number = found - Found.NumberedText;
  // Not `??=`, which reads the string to tell that it is not null, and so may wait for memory.
  if (strings[number] === undefined) strings[number] = makeText(module, result);
  return strings[number];
}

function makeText({ bytes, words }: ScannerModule, result: number): string {
  const [start, end] = [words[(result + Result.Start) >> 2], words[(result + Result.End) >> 2]];
  return shortText(bytes, (start as number) + 1, (end as number) - 1);
}

import { moduleBase64 } from "./scanner.generated.ts";
import { fromBase64 } from "./text.ts";

const PAGE_BYTES = 65_536;

interface Exports {
  memory: WebAssembly.Memory;
  scan(
    root: number,
    ranges: number,
    count: number,
    results: number,
    resultBytes: number,
    maxDepth: number,
  ): void;
  lookUpTexts(first: number, stride: number, count: number, seed: number, keeps: boolean): number;
  writeRows(table: number, ranges: number, count: number, to: number): number;
  isFullOfTexts(): number;
  forgetTexts(): void;
}

/** The compiled scanner and views of its memory. */
export class ScannerModule {
  readonly exports: Exports;
  bytes = new Uint8Array(0);
  words = new Int32Array(0);
  doubles = new Float64Array(0);

  constructor() {
    const code = fromBase64(moduleBase64);
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(code)).exports as unknown as Exports;
  }

  reserve(length: number): void {
    if (length <= this.bytes.length) return;
    const { memory } = this.exports;
    memory.grow(Math.max(0, Math.ceil((length - memory.buffer.byteLength) / PAGE_BYTES)));
    this.bytes = new Uint8Array(memory.buffer);
    this.words = new Int32Array(memory.buffer);
    this.doubles = new Float64Array(memory.buffer);
  }
}

let shared: ScannerModule | undefined;

/** All engines share one, as every WebAssembly memory reserves gigabytes of address space. */
export function scannerModule(): ScannerModule {
  shared ??= new ScannerModule();
  return shared;
}

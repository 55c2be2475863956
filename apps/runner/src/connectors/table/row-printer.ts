import type { Writable } from "node:stream";
import type { OutputRecord, PlainRecord } from "@casement/engine";
import { stringifyJson } from "@casement/topology";
import type { Sink } from "../types.ts";

const CHUNK_CHARS = 64 * 1024;
const utf8 = new TextDecoder();

/**
 * The table sink under `casement run`: prints the records of all table sinks as JSON Lines, in the order in
 * which they come. In a deployment the engine keeps the rows, as part of its state, and nothing is opened.
 */
export class RowPrinter {
  /** Set once the output has failed, as when its reader has gone. Later rows are not printed. */
  failure: Error | null = null;
  readonly #out: Writable;
  #pending = "";
  #written: Promise<unknown> = Promise.resolve();

  constructor(out: Writable, onFailure: () => void) {
    this.#out = out;
    out.on("error", (error) => {
      this.failure ??= error;
      onFailure();
    });
  }

  print(sink: string, record: PlainRecord): void {
    this.#add(JSON.stringify(sink), record, stringifyJson(record.value));
  }

  /** Resolves when all rows so far have left the process. */
  async drain(): Promise<void> {
    this.#flush();
    await this.#written;
  }

  sinkFor(id: string, wake: () => void): Sink {
    const name = JSON.stringify(id);
    return {
      start: async () => {},
      write: (record) => this.#add(name, record, valueText(record)),
      flush: () => this.#flush(wake),
      isFull: () => this.failure === null && this.#out.writableLength > CHUNK_CHARS,
      prepare: async () => {
        await this.drain();
        // A checkpoint would pass rows that nobody got.
        if (this.failure) throw this.failure;
        return null;
      },
      close: () => this.drain(),
    };
  }

  #add(sink: string, { key, timestamp }: Pick<PlainRecord, "key" | "timestamp">, value: string): void {
    if (this.#pending.length >= CHUNK_CHARS) this.#flush();
    this.#pending += `{"sink":${sink},"key":${JSON.stringify(key)},"timestamp":${timestamp},"value":${value}}\n`;
  }

  #flush(onWritten?: () => void): void {
    const text = this.#pending;
    this.#pending = "";
    if (text === "" || this.failure) return;
    this.#written = new Promise<void>((resolve) => {
      this.#out.write(text, (error) => {
        this.failure ??= error ?? null;
        resolve();
        onWritten?.();
      });
    });
  }
}

/** An untouched value goes out as it came in. In JSON, a line break can only stand between tokens. */
function valueText(record: OutputRecord): string {
  if (record.rawFormat !== "json") return stringifyJson(record.value);
  return utf8.decode(record.jsonBytes()).replace(/[\r\n]/g, " ");
}

import type { Writable } from "node:stream";
import type { Literal, PlainRecord } from "@casement/engine";
import type { Sink } from "../api/sink.ts";
import { lineStartOf, type Row, RowBuffer } from "./row-buffer.ts";

const CHUNK_BYTES = 64 * 1024;

/**
 * The table sink under `casement run`: prints the records of all table sinks as JSON Lines, in the order in
 * which they come. In a deployment the engine keeps the rows, as part of its state, and nothing is opened.
 */
export class RowPrinter {
  /** Set once the output has failed, as when its reader has gone. Later rows are not printed. */
  failure: Error | null = null;
  readonly #out: Writable;
  readonly #pending = new RowBuffer();
  #wake: (() => void) | null = null;
  #written: Promise<unknown> = Promise.resolve();

  constructor(out: Writable, onFailure: () => void) {
    this.#out = out;
    out.on("error", (error) => {
      this.failure ??= error;
      onFailure();
    });
  }

  print(sink: string, record: PlainRecord): void {
    this.#add(lineStartOf(sink), record);
  }

  /** Resolves when all rows so far have left the process. */
  async drain(): Promise<void> {
    this.#flush();
    await this.#written;
  }

  sinkFor(id: string, wake: () => void): Sink {
    const lineStart = lineStartOf(id);
    this.#wake = wake;
    return {
      start: async () => {},
      write: (record) => this.#add(lineStart, record),
      flush: () => this.#flush(),
      isFull: () => this.failure === null && this.#out.writableLength > CHUNK_BYTES,
      prepare: async () => {
        await this.drain();
        // A checkpoint would pass rows that nobody got.
        if (this.failure) throw this.failure;
        return null;
      },
      close: () => this.drain(),
    };
  }

  #add(lineStart: Literal, row: Row): void {
    if (this.#pending.length >= CHUNK_BYTES) this.#flush();
    this.#pending.add(lineStart, row);
  }

  #flush(): void {
    if (this.#pending.length === 0) return;
    const lines = this.#pending.take();
    if (this.failure) return;
    this.#written = new Promise<void>((resolve) => {
      this.#out.write(lines, (error) => {
        this.failure ??= error ?? null;
        resolve();
        this.#wake?.();
      });
    });
  }
}

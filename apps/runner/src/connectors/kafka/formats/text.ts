import type { Slice } from "@casement/kafka-client";

const encoder = new TextEncoder();
/** Below this, a loop over ASCII is faster than a call into Node's encoder. */
const shortText = 48;

/** Encodes text as UTF-8 into room that it uses again, so each result lasts only until the next. */
export class TextWriter {
  /** No Buffer, as the engine gives none, and the loops behind stay fastest with one class of array. */
  #room = new Uint8Array(1024);

  write(text: string, into: Slice): void {
    if (text.length * 3 > this.#room.length) this.#room = new Uint8Array(text.length * 3);
    const room = this.#room;
    let length = 0;
    if (text.length < shortText) {
      for (; length < text.length && text.charCodeAt(length) < 0x80; length++) {
        room[length] = text.charCodeAt(length);
      }
    }
    into.setRange(room, 0, length === text.length ? length : encoder.encodeInto(text, room).written);
  }
}

import { type Json, parseAnyNumber, parseJson } from "@casement/topology";
import { TextCode } from "./layout.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}

/** For JSON that has been let in. Stored records may be older than the limits on numbers, and must still open. */
export function parseBytes(bytes: Uint8Array, start: number, end: number): Json {
  return parseJson(decodeText(bytes, start, end), parseAnyNumber);
}

const codesByLength = Array.from({ length: TextCode.Longest + 1 }, (_, length) =>
  new Array<number>(length).fill(0),
);

/** As `decodeText`, and quicker for short ASCII text. */
export function shortText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > TextCode.Longest) return decodeText(bytes, start, end);
  const codes = codesByLength[end - start] as number[];
  let allBits = 0;
  for (let index = 0; index < codes.length; index++) {
    const byte = bytes[start + index] as number;
    codes[index] = byte;
    allBits |= byte;
  }
  return allBits < 0x80 ? String.fromCharCode.apply(null, codes) : decodeText(bytes, start, end);
}

/** V8 makes a substring of 13 characters or more as a view, which keeps its whole parent alive. */
export function ownText(text: string): string {
  return text.length < 13 ? text : JSON.parse(JSON.stringify(text));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

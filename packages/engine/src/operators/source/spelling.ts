import type { StreamRecord } from "../../records/record.ts";

/**
 * Gives a test of whether a record's JSON may have this name in another letter case. It spares the decoding of every
 * record in which a declared column is null. It misses a name with an escape, but the scanner leaves those to the parser.
 */
export function otherSpellingTest(name: string): (record: StreamRecord) => boolean {
  if (!/^[ -~]+$/.test(name)) return () => true;
  const bytesOf = (text: string) => Uint8Array.from(`"${text}"`, (letter) => letter.charCodeAt(0));
  const [own, lower, upper] = [bytesOf(name), bytesOf(name.toLowerCase()), bytesOf(name.toUpperCase())];
  const last = own.length - 1;
  // Horspool's search: by the byte under the name's end, how far the name can move on.
  const skips = new Int32Array(256).fill(own.length);
  for (let at = 0; at < last; at++) skips[lower[at] as number] = skips[upper[at] as number] = last - at;

  function isOtherSpelling(bytes: Uint8Array, from: number): boolean {
    let differs = false;
    for (let at = last; at >= 0; at--) {
      const byte = bytes[from + at];
      if (byte !== lower[at] && byte !== upper[at]) return false;
      differs ||= byte !== own[at];
    }
    return differs;
  }

  return ({ bytes, start, end }) => {
    if (bytes === null) return true;
    for (let at = start + last; at < end; at += skips[bytes[at] as number] as number)
      if (bytes[at] === own[last] && isOtherSpelling(bytes, at - last)) return true;
    return false;
  };
}

/** The text of a small file that a person has saved. Windows PowerShell's `>` writes UTF-16, and a byte order mark is dropped. */
export function decodeSavedText(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

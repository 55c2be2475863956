export const ZERO = 0x30;
export const OPEN_BRACKET = 0x5b;

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 <= 9;
}

/** JSON's white space. */
export function isSpace(byte: number): boolean {
  return byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09);
}

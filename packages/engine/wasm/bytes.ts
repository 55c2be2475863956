/** It reads up to 15 bytes past both ranges. */
export function isSame(one: usize, other: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(one + at), v128.load(other + at)));
    if (differing !== 0) return at + ctz(differing) >= length;
  }
  return true;
}

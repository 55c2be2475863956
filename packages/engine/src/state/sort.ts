const FEWEST_TO_PACK = 64;

/**
 * Sorts ids by `compare`, which must go by `timeOf` first. Calling it for every comparison is slow. So each time is
 * packed into one number with its place, a typed array sorts those, and `compare` only settles the ties.
 */
export function sortByTime(
  ids: number[],
  timeOf: (id: number) => number,
  compare: (a: number, b: number) => number,
): void {
  const count = ids.length;
  const packed = count < FEWEST_TO_PACK ? null : packWithPlaces(ids, timeOf);
  if (packed === null) {
    ids.sort(compare);
    return;
  }
  packed.sort();
  const unsorted = ids.slice();
  for (let next = 0; next < count; ) {
    const base = Math.floor((packed[next] as number) / count) * count;
    const first = next;
    const ties: number[] = [];
    for (; next < count && (packed[next] as number) < base + count; next++) {
      ties.push(unsorted[(packed[next] as number) - base] as number);
    }
    if (ties.length > 1) ties.sort(compare);
    for (let at = first; at < next; at++) ids[at] = ties[at - first] as number;
  }
}

/** Null if the times lie too far apart for that to be exact. */
function packWithPlaces(ids: number[], timeOf: (id: number) => number): Float64Array | null {
  const count = ids.length;
  const packed = new Float64Array(count);
  const origin = timeOf(ids[0] as number);
  for (let place = 0; place < count; place++) {
    const number = Math.floor(timeOf(ids[place] as number) - origin) * count + place;
    if (!(Math.abs(number) < 2 ** 50)) return null;
    packed[place] = number;
  }
  return packed;
}

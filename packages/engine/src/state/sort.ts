const FEWEST_TO_PACK = 64;
const MOST_TO_INSERT = 16;

/**
 * Sorts ids by `compare`, which must go by `timeOf` first. Calling it for every comparison is slow. So each time is
 * packed into one number with its place, a typed array sorts those, and `compare` only settles the ties.
 * `before` is told each place in turn, once the ids are in order of time and before its tie is settled.
 */
export function sortByTime(
  ids: number[],
  timeOf: (id: number) => number,
  compare: (a: number, b: number) => number,
  before?: (ids: readonly number[], place: number) => void,
): void {
  const count = ids.length;
  const packed = count < FEWEST_TO_PACK ? null : packWithPlaces(ids, timeOf);
  if (packed === null) {
    ids.sort(compare);
    return;
  }
  packed.sort();
  const unsorted = ids.slice();
  const baseOf = (place: number) => Math.floor((packed[place] as number) / count) * count;
  for (let place = 0; place < count; place++)
    ids[place] = unsorted[(packed[place] as number) - baseOf(place)] as number;
  for (let next = 0; next < count; ) {
    const [first, beyond] = [next, baseOf(next) + count];
    for (; next < count && (packed[next] as number) < beyond; next++) before?.(ids, next);
    sortRange(ids, first, next, compare);
  }
}

/** The built-in sort takes longer to start than a few ids take to put in order. */
function sortRange(ids: number[], from: number, to: number, compare: (a: number, b: number) => number): void {
  if (to - from > MOST_TO_INSERT) {
    for (const [at, id] of ids.slice(from, to).sort(compare).entries()) ids[from + at] = id;
    return;
  }
  for (let next = from + 1; next < to; next++) {
    const id = ids[next] as number;
    let hole = next;
    for (; hole > from && compare(ids[hole - 1] as number, id) > 0; hole--)
      ids[hole] = ids[hole - 1] as number;
    ids[hole] = id;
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

/** Pairs of a time and an id, in typed arrays that grow. */
class TimerArrays {
  times = new Float64Array(16);
  ids = new Int32Array(16);

  timeAt(index: number): number {
    return this.times[index] as number;
  }

  put(index: number, time: number, id: number): void {
    this.times[index] = time;
    this.ids[index] = id;
  }

  move(from: number, to: number): void {
    this.put(to, this.timeAt(from), this.ids[from] as number);
  }

  /** Moves the timers in `[start, end)` to the front, leaving at least as much room again. */
  makeRoom(start: number, end: number): void {
    const { times, ids } = this;
    if ((end - start) * 2 > times.length) {
      this.times = new Float64Array(times.length * 2);
      this.ids = new Int32Array(times.length * 2);
    }
    this.times.set(times.subarray(start, end));
    this.ids.set(ids.subarray(start, end));
  }
}

/**
 * Ids that fall due at a time, earliest first; ties come out in no promised order. Timers that are set in
 * ascending order, as most are, wait in a plain queue. Only the others pay for a heap.
 */
export class TimerQueue {
  /** Infinity when there is no timer. */
  nextTime = Infinity;
  private readonly queue = new TimerArrays();
  private head = 0;
  private tail = 0;
  private readonly heap = new TimerArrays();
  private heapSize = 0;

  /** The id that `pop` would give. */
  get nextId(): number {
    return (this.firstQueued() === this.nextTime ? this.queue.ids[this.head] : this.heap.ids[0]) as number;
  }

  push(time: number, id: number): void {
    if (time < this.nextTime) this.nextTime = time;
    if (this.tail > this.head && time < this.queue.timeAt(this.tail - 1)) {
      this.pushOnHeap(time, id);
      return;
    }
    if (this.tail === this.queue.times.length) {
      this.queue.makeRoom(this.head, this.tail);
      this.tail -= this.head;
      this.head = 0;
    }
    this.queue.put(this.tail++, time, id);
  }

  /** Takes an id that is due at `nextTime`. */
  pop(): number {
    const id =
      this.firstQueued() === this.nextTime ? (this.queue.ids[this.head++] as number) : this.popHeap();
    this.nextTime = Math.min(this.firstQueued(), this.heapSize > 0 ? this.heap.timeAt(0) : Infinity);
    return id;
  }

  /** Some of the earliest ids that `accept` takes, in no order: at least `limit`, if there are as many. */
  peek(limit: number, accept: (id: number) => boolean): number[] {
    const early = (ids: Int32Array) => {
      const found: number[] = [];
      for (let index = 0; index < ids.length && found.length < limit; index++) {
        if (accept(ids[index] as number)) found.push(ids[index] as number);
      }
      return found;
    };
    return [
      ...early(this.queue.ids.subarray(this.head, this.tail)),
      ...early(this.heap.ids.subarray(0, this.heapSize)),
    ];
  }

  /** For reading ahead: most of the ids that fall due next. */
  coming(count: number): Int32Array {
    return this.queue.ids.subarray(this.head, Math.min(this.tail, this.head + count));
  }

  private firstQueued(): number {
    return this.head < this.tail ? this.queue.timeAt(this.head) : Infinity;
  }

  private pushOnHeap(time: number, id: number): void {
    const { heap } = this;
    if (this.heapSize === heap.times.length) heap.makeRoom(0, this.heapSize);
    let hole = this.heapSize++;
    while (hole > 0 && heap.timeAt((hole - 1) >> 1) > time) {
      heap.move((hole - 1) >> 1, hole);
      hole = (hole - 1) >> 1;
    }
    heap.put(hole, time, id);
  }

  private popHeap(): number {
    const { heap } = this;
    const id = heap.ids[0] as number;
    const last = --this.heapSize;
    const time = heap.timeAt(last);
    let hole = 0;
    for (let child = 1; child < last; child = hole * 2 + 1) {
      if (child + 1 < last && heap.timeAt(child + 1) < heap.timeAt(child)) child++;
      if (heap.timeAt(child) >= time) break;
      heap.move(child, hole);
      hole = child;
    }
    heap.move(last, hole);
    return id;
  }
}

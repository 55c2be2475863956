// The rules of windows and joins, written the slow and obvious way: every window holds its records, and every
// step looks at everything. Records are `{ k, t, v }`, and a join's also have a `side`.

const numbers = (records) => records.map(({ v }) => v).filter((v) => typeof v === "number");
const texts = (records) =>
  records
    .map(({ v }) => v)
    .filter((v) => typeof v === "string")
    .sort();
const sum = (values) => values.reduce((total, value) => total + value, 0);
const present = (records) => records.filter(({ v }) => v !== null);
/** The sort is stable, so ties stay in order of arrival. */
const byTime = (records) =>
  present(records)
    .toSorted((a, b) => a.arrival - b.arrival)
    .sort((a, b) => a.t - b.t);

export const modelAggregates = {
  count: (records) => present(records).length,
  sum: (records) => sum(numbers(records)),
  min: (records) => numbers(records).sort((a, b) => a - b)[0] ?? texts(records)[0] ?? null,
  max: (records) => numbers(records).sort((a, b) => b - a)[0] ?? texts(records).at(-1) ?? null,
  avg: (records) => (numbers(records).length ? sum(numbers(records)) / numbers(records).length : null),
  first: (records) => byTime(records)[0]?.v ?? null,
  last: (records) => byTime(records).at(-1)?.v ?? null,
  countDistinct: (records) => new Set(present(records).map(({ v }) => JSON.stringify(v))).size,
  percentile: (records) =>
    numbers(records).sort((a, b) => a - b)[Math.ceil(numbers(records).length / 2) - 1] ?? null,
  // These two give `v` of the record with the lowest or highest `t % 3`, which makes for many ties.
  minBy: (records) => byTime(records).sort((a, b) => (a.t % 3) - (b.t % 3))[0]?.v ?? null,
  maxBy: (records) => byTime(records).sort((a, b) => (b.t % 3) - (a.t % 3))[0]?.v ?? null,
  collect(records, { limit, distinct }) {
    const values = byTime(records).map(({ v }) => v);
    const isFirst = (v, index) =>
      values.findIndex((other) => JSON.stringify(other) === JSON.stringify(v)) === index;
    return (distinct ? values.filter(isFirst) : values).slice(0, limit);
  },
  stddev(records) {
    const tenths = numbers(records).map((v) => Math.round(v * 10));
    const pairs = tenths.flatMap((a, index) => tenths.slice(index + 1).map((b) => (a - b) ** 2));
    return tenths.length < 2 ? null : Math.sqrt(sum(pairs) / 100 / (tenths.length * (tenths.length - 1)));
  },
  sumOrNull: (records) => (numbers(records).length === 0 ? null : modelAggregates.sum(records)),
  approxDistinct: (records) => modelAggregates.countDistinct(records),
};

const options = {
  percentile: { p: 50 },
  minBy: { by: "t % 3" },
  maxBy: { by: "t % 3" },
  collect: { limit: 4 },
};

/** Every function, as the model works it out. */
export const everyAggregate = [
  ...Object.keys(modelAggregates).map((fn) => ({ as: fn, fn, of: "v", ...options[fn] })),
  { as: "set", fn: "collect", of: "v", limit: 5, distinct: true },
];

const copyOf = (window) => window && { ...window, records: [...window.records] };
const latest = (window) =>
  window ? Math.max(window.start, ...window.records.map(({ t }) => t)) : Number.NaN;

export class WindowModel {
  wallClock = Infinity;
  windows = [];
  readonly output = [];
  late = 0;
  protected arrivals = 0;
  /** By key, or all under null. */
  private readonly clocks = new Map();

  constructor(protected config) {}

  clockOf(key) {
    const owner = this.config.clock === "key" ? key : null;
    if (!this.clocks.has(owner)) this.clocks.set(owner, { now: -Infinity, watermark: -Infinity });
    return this.clocks.get(owner);
  }

  isClosed({ key, end }): boolean {
    const { kind, gap } = this.config;
    return this.clockOf(key).watermark >= end + (kind === "session" ? gap + 1 : kind === "sliding" ? 1 : 0);
  }

  resultOf(aggregate, records) {
    const { fn } = aggregate;
    const isSummed = this.config.aggregates.some((other) =>
      ["sum", "sumOrNull", "avg", "percentile", "stddev"].includes(other.fn),
    );
    const skipsText = isSummed && (fn === "min" || fn === "max");
    return modelAggregates[fn](
      skipsText ? records.filter(({ v }) => typeof v !== "string") : records,
      aggregate,
    );
  }

  aggregatesOf({ records }) {
    const entries = this.config.aggregates.map((aggregate) => [
      aggregate.as,
      aggregate.of ? this.resultOf(aggregate, records) : records.length,
    ]);
    return Object.fromEntries(entries);
  }

  add(input): void {
    if (input.k === null) return;
    const record = { ...input, arrival: this.arrivals++ };
    this.moveTo(Math.min(record.t, this.wallClock), [this.clockOf(record.k)]);
    const own = this.windows.filter((window) => window.key === record.k).sort((a, b) => a.start - b.start);
    const { kind } = this.config;
    const changed = this[kind === "tumbling" ? "hopping" : kind](record, own);
    if (!changed.some((window) => window.records.includes(record))) this.late++;
    if (this.config.emit === "updates") for (const window of changed) this.give(window);
  }

  /** Infinity is the end of the input. */
  moveTo(time, clocks = [...this.clocks.values()]): void {
    const open = this.windows.filter((window) => !this.isClosed(window));
    for (const clock of clocks) {
      if (time < Infinity) clock.now = Math.max(clock.now, time);
      clock.watermark = Math.max(clock.watermark, Math.max(clock.now, time) - this.config.grace);
    }
    // The loop also reaches the windows that it adds.
    for (const window of this.config.emit === "final" ? open : []) {
      if (!this.isClosed(window)) continue;
      this.give(window);
      open.push(...this.fillAfter(window));
    }
  }

  protected isFilled({ key, start, end }): boolean {
    const ends = this.windows.filter(
      (other) => other.key === key && other.start < start && other.records.length > 0,
    );
    return end <= Math.max(...ends.map((other) => other.end)) + (this.config.fill ?? 0);
  }

  private fillAfter({ key, start: before }) {
    const { size, advance = size, fill } = this.config;
    const next = { key, start: before + advance, end: before + advance + size };
    if (!fill || this.windows.some((other) => other.key === key && other.start === next.start)) return [];
    return this.isFilled(next) && next.start <= this.clockOf(key).now
      ? [this.create(key, next.start, next.end, [])]
      : [];
  }

  hopping(record, own) {
    const { size, advance = size } = this.config;
    const changed = [];
    for (let start = 0; start <= record.t; start += advance) {
      if (record.t >= start + size || this.isClosed({ key: record.k, end: start + size })) continue;
      const window =
        own.find((other) => other.start === start) ?? this.create(record.k, start, start + size, []);
      window.records.push(record);
      changed.push(window);
    }
    return changed;
  }

  sliding(record, own) {
    const { size } = this.config;
    const { t } = record;
    if (this.isClosed({ key: record.k, end: t + size })) return [];
    const L = Math.max(0, t - size);
    const [P, R] = [L, t].map((time) => copyOf(own.findLast((window) => window.start <= time)));
    const [p, r] = [latest(P), latest(R)];

    const changed = own.filter((window) => !this.isClosed(window) && window.start <= t && t <= window.end);
    for (const window of changed) window.records.push(record);
    const create = (start, records) => {
      if (own.some((window) => window.start === start) || this.isClosed({ key: record.k, end: start + size }))
        return;
      changed.push(this.create(record.k, start, start + size, records));
    };
    create(L, p >= L ? [...P.records, record] : [record]);
    if (L <= p && p < t) create(p + 1, [record]);
    if (r > t) create(t + 1, [...R.records]);
    return changed;
  }

  session(record, own) {
    const { gap, maxSize = Infinity } = this.config;
    const { k, t } = record;
    const near = own.filter(
      (window) => !this.isClosed(window) && window.end >= t - gap && window.start <= t + gap,
    );
    const taken = [];
    for (const window of [near.findLast(({ start }) => start <= t), near.find(({ start }) => start > t)]) {
      if (window === undefined) continue;
      const length = Math.max(t, window.end) - Math.min(t, (taken[0] ?? window).start);
      if (length <= maxSize || (window.start <= t && t <= window.end)) taken.push(window);
    }
    const start = Math.min(t, ...taken.map((window) => window.start));
    const end = Math.max(t, ...taken.map((window) => window.end));
    if (this.isClosed({ key: k, end })) return [];
    for (const window of start === end ? [] : taken.filter((each) => this.wasUpdated(each))) {
      const value = { windowStart: window.start, windowEnd: window.end, retracted: true };
      this.output.push({ sink: "out", key: k, timestamp: window.end, value });
    }
    this.windows = this.windows.filter((window) => !taken.includes(window));
    return [this.create(k, start, end, [...taken.flatMap((window) => window.records), record])];
  }

  private create(key, start, end, records) {
    this.windows.push({ key, start, end, records });
    return this.windows.at(-1);
  }

  protected wasUpdated(_window): boolean {
    return this.config.emit === "updates";
  }

  protected give(window): void {
    const value = { windowStart: window.start, windowEnd: window.end, ...this.aggregatesOf(window) };
    this.output.push({ sink: "out", key: window.key, timestamp: latest(window), value });
  }
}

export class JoinModel {
  clock = -Infinity;
  waiting = [];
  readonly output = [];
  private readonly remembered = [];

  constructor(private readonly config) {}

  add(record): void {
    const { side, k, t } = record;
    const { before, after } = this.config;
    this.moveTo(t);
    const partners = this.remembered.filter((other) => {
      const [left, right] = side === "left" ? [record, other] : [other, record];
      const near = left.t - before <= right.t && right.t <= left.t + after;
      return other.side !== side && other.k === k && near && !this.isForgotten(other);
    });
    for (const other of partners) this.give(k, Math.max(t, other.t), [record, other]);
    this.waiting = this.waiting.filter((other) => !partners.includes(other));
    if (partners.length === 0 && (k === null || this.isOverdue(record))) this.giveUnmatched(record);
    else if (partners.length === 0) this.waiting.push(record);
    if (k !== null) this.remembered.push(record);
  }

  moveTo(time): void {
    this.clock = Math.max(this.clock, time);
    const overdue = this.waiting.filter((record) => this.isOverdue(record)).sort((a, b) => a.t - b.t);
    this.waiting = this.waiting.filter((record) => !overdue.includes(record));
    for (const record of overdue) this.giveUnmatched(record);
  }

  private isOverdue({ side, t }): boolean {
    return this.clock > t + this.config[side === "left" ? "after" : "before"] + this.config.grace;
  }

  /** The rules let an engine keep a partner that is still on time, and this one does. */
  private isForgotten(record): boolean {
    const { before, after, grace } = this.config;
    const highest = Math.max(...this.remembered.filter(({ side }) => side === record.side).map(({ t }) => t));
    return highest >= record.t + before + after + grace && this.isOverdue(record);
  }

  private giveUnmatched(record): void {
    const { kind } = this.config;
    if (kind === "outer" || kind === record.side) this.give(record.k, record.t, [record]);
  }

  private give(key, timestamp, records): void {
    const [left = null, right = null] = ["left", "right"].map((side) =>
      records.find((record) => record.side === side),
    );
    this.output.push({ sink: "out", key, timestamp, value: { left, right } });
  }
}

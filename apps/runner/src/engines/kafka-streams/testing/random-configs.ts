import type { Dice } from "./dice.ts";
import { randomExpression, zones } from "./random-expressions.ts";
import { randomScript } from "./script-cases.ts";

const firstFunctions = ["count", "sum", "avg", "min", "max", "countDistinct", "first", "last", "percentile"];
const laterFunctions = ["stddev", "minBy", "maxBy", "collect", "approxDistinct", "sumOrNull"];
const values = [
  "n",
  "x",
  "left.n",
  "n * x",
  "x / 7",
  "length(s)",
  "flag",
  "odd",
  "s",
  "o",
  "o.a",
  "v0",
  "$time",
];
const conditions = ["n > 2", "n % 2 == 0", 'g == "x"', "x < 500", "n != 4"];

/** A method for each type of node. Each takes the kind of its input, and draws from all of the node's options. */
export class RandomConfigs {
  /** Without it, only the options that windows and joins had first are drawn. */
  readonly hasAll: boolean;
  readonly #dice: Dice;
  readonly #unitMs: number;

  constructor(dice: Dice, unitMs: number, hasAll: boolean) {
    this.#dice = dice;
    this.#unitMs = unitMs;
    this.hasAll = hasAll;
  }

  span(low: number, high: number): number {
    return this.#dice.int(low, high) * this.#unitMs;
  }

  /** Besides its file, key and time. */
  source() {
    return {};
  }

  filter() {
    return { where: randomExpression(this.#dice, "boolean", 2) };
  }

  map(takes) {
    const dice = this.#dice;
    const kinds = ["number", "text", "boolean", "list", "any"] as const;
    const set = dice.some(1, 6, (index) => [
      dice.pick([`e${index}`, `e${index}`, "s", "__proto__"]),
      randomExpression(dice, dice.pick(kinds)),
    ]);
    return {
      set: Object.fromEntries(set),
      ...(takes === "events" && dice.maybe(0.3, () => ({ key: this.#key() }))),
      ...dice.maybe(0.3, () => ({ drop: [dice.pick(["o", "e0", "nothing"])] })),
      ...this.#later(0.3, () => ({ value: dice.pick(["after", "left", "n > 1 ? { n: n, g: g } : null"]) })),
    };
  }

  route() {
    const dice = this.#dice;
    const branches = dice.some(1, 3, (index) => ({
      port: dice.pick(["p", "ü "]) + index,
      where: randomExpression(dice, "boolean", 2),
    }));
    return { branches, match: dice.pick(["first", "all"]) };
  }

  flatten() {
    const dice = this.#dice;
    return {
      of: dice.chance(0.7)
        ? "list"
        : dice.pick(["odd", "[o, n]", "$value", randomExpression(dice, "list", 1)]),
      as: dice.pick(["item", "list", "n", "o.item", "__proto__"]),
      keepEmpty: dice.chance(0.4),
      ...dice.maybe(0.5, () => ({ indexAs: "at" })),
    };
  }

  dedup() {
    return { within: this.span(0, 12), ...this.#dice.maybe(0.6, () => ({ by: this.#key() })) };
  }

  alert(takes) {
    const dice = this.#dice;
    const isOnSilence = takes === "events" && dice.chance(0.4);
    const trouble = isOnSilence
      ? { on: "silence", silentFor: this.span(1, 8) }
      : { when: dice.pick([...conditions, "true"]), for: this.span(0, dice.pick([0, 5])) };
    return {
      ...trouble,
      ...(takes === "events" && dice.maybe(0.5, () => ({ groupBy: this.#key() }))),
      ...dice.maybe(0.6, () => ({ cooldown: this.span(0, 8) })),
      ...dice.maybe(0.5, () => ({ resolveAfter: this.span(isOnSilence ? 9 : 1, 14) })),
      ...dice.maybe(0.5, () => ({ summary: dice.pick(values), severity: "warning" })),
    };
  }

  window() {
    const dice = this.#dice;
    const size = dice.int(1, 12);
    const inDays = this.#unitMs > 1 && dice.chance(0.5);
    const shape = dice.pick([
      inDays
        ? { kind: "tumbling", size: `${dice.int(1, 2)}d`, timeZone: dice.pick(zones) }
        : { kind: "tumbling", size: this.span(size, size) },
      { kind: "hopping", size: this.span(size, size), advance: this.span(Math.ceil(size / 4), size) },
      { kind: "sliding", size: this.span(size, size) },
      { kind: "session", gap: this.span(1, 6) },
    ]);
    const isFixed = shape.kind === "tumbling" || shape.kind === "hopping";
    const config = {
      ...shape,
      aggregates: this.#aggregates("events"),
      grace: this.#grace(),
      emit: dice.pick(["final", "final", "updates"]),
      ...this.#groupBy(0.3),
      ...this.#later(0.25, () => ({ clock: "key" })),
    };
    return {
      ...config,
      ...(isFixed && size > 4 && this.#later(0.3, () => ({ offset: this.span(1, 1) }))),
      ...(isFixed && config.emit === "final" && this.#later(0.35, () => ({ fill: this.span(1, 30) }))),
      ...(shape.kind === "session" && this.#later(0.4, () => ({ maxSize: this.span(6, 14) }))),
    };
  }

  join(left, right) {
    const dice = this.#dice;
    const shape = this.#joinShape(left, right);
    const keys = this.hasAll
      ? {
          ...dice.maybe(0.4, () => ({ leftKey: this.#key() })),
          ...dice.maybe(0.4, () => ({ rightKey: this.#key() })),
        }
      : dice.maybe(0.3, () => ({ leftKey: this.#key(), rightKey: this.#key() }));
    const where = () => ({ where: dice.pick(["left.n <= right.n", "left.g != right.g", "right.n != 3"]) });
    return { ...shape, ...keys, ...this.#later(0.3, where) };
  }

  latest() {
    const dice = this.#dice;
    return {
      by: dice.pick(["arrival", "time"]),
      ...dice.maybe(0.5, () => ({ key: dice.chance(0.6) ? dice.pick(["n", "s"]) : this.#key() })),
      ...dice.maybe(0.5, () => ({ deleteWhen: dice.pick(["n < 0", "flag == true"]) })),
      ...dice.maybe(0.3, () => ({ expireAfter: this.span(1, 20) })),
    };
  }

  aggregate(takes) {
    return { aggregates: this.#aggregates(takes), ...this.#groupBy(0.6), ...this.#forgetting(takes) };
  }

  top(takes) {
    const dice = this.#dice;
    return {
      n: dice.int(1, 4),
      orderBy: dice.some(1, 2, () => ({
        by: dice.pick(["n", "n", ...values]),
        descending: dice.chance(0.5),
      })),
      ties: dice.chance(0.4),
      ...dice.maybe(0.5, () => ({ groupBy: this.#key() })),
      ...dice.maybe(0.5, () => ({ rankAs: dice.pick(["place", "n"]) })),
      ...this.#forgetting(takes),
    };
  }

  script() {
    return randomScript(this.#dice, this.span.bind(this));
  }

  changes() {
    return {};
  }

  running() {
    const dice = this.#dice;
    return {
      aggregates: this.#aggregates("events"),
      current: dice.chance(0.7),
      grace: this.#grace(),
      ...dice.maybe(0.5, () => ({ rows: dice.int(1, 5) })),
      ...dice.maybe(0.5, () => ({ size: this.span(0, 12) })),
      ...dice.maybe(0.4, () => ({ groupBy: this.#key() })),
    };
  }

  pattern() {
    const dice = this.#dice;
    const steps = dice.some(1, 3, (index) => ({
      as: `s${index}`,
      ...dice.maybe(0.8, () => ({
        where: dice.pick([...conditions, ...(index > 0 ? ["n > $match.s0.n"] : [])]),
      })),
      ...dice.maybe(0.3, () => ({ times: dice.int(2, 3) })),
    }));
    return {
      steps,
      within: this.span(1, 20),
      strict: dice.chance(0.3),
      grace: this.#grace(),
      ...dice.maybe(0.3, () => ({ unless: "n < -1" })),
      ...dice.maybe(0.4, () => ({ groupBy: this.#key() })),
    };
  }

  #joinShape(left, right) {
    const dice = this.#dice;
    if (left === "table") return { with: "table", kind: dice.pick(["inner", "left", "outer"]) };
    if (right === "table" || dice.chance(0.3))
      return { with: "table", kind: dice.pick(["inner", "left"]), loadFirst: dice.chance(0.3) };
    if (this.hasAll && dice.chance(0.15)) return { within: "forever" };
    if (this.hasAll && dice.chance(0.4)) {
      const [kind, grace] = [dice.pick(["inner", "left"]), this.#grace()];
      return { with: "table", asOf: true, kind, grace, history: grace + this.span(1, 20) };
    }
    const kind = dice.pick(["inner", "left", "outer"]);
    return { kind, before: this.span(0, 5), after: this.span(0, 5), grace: this.#grace() };
  }

  #aggregates(takes) {
    const dice = this.#dice;
    const functions = [...firstFunctions, ...(this.hasAll ? laterFunctions : [])].filter(
      (fn) => takes === "events" || (fn !== "first" && fn !== "last"),
    );
    return dice.some(1, 4, (index) => {
      const [fn, of] = [dice.pick(functions), dice.pick(values)];
      const extra = {
        ...(fn === "percentile" && { p: dice.pick([0, 50, 90, 99.9, 100]) }),
        ...(fn === "collect" && { limit: dice.int(1, 4), distinct: dice.chance(0.5) }),
        ...(fn.endsWith("By") && dice.maybe(0.8, () => ({ by: dice.pick(values) }))),
        ...this.#later(0.2, () => ({ where: dice.pick(conditions) })),
      };
      return { as: `v${index}`, fn, ...(fn === "count" && dice.chance(0.6) ? {} : { of }), ...extra };
    });
  }

  #groupBy(chance: number) {
    const dice = this.#dice;
    const named = () => Object.fromEntries(dice.some(0, 2, (index) => [`g${index}`, this.#key()]));
    return dice.maybe(chance, () => ({ groupBy: this.hasAll && dice.chance(0.4) ? named() : this.#key() }));
  }

  #forgetting(takes) {
    return takes === "events" && this.#dice.maybe(0.3, () => ({ forgetAfter: this.span(1, 15) }));
  }

  #key(): string {
    return this.#dice.chance(0.8)
      ? this.#dice.pick(["g", "k", "n % 2", "flag", "'all'"])
      : randomExpression(this.#dice, "text", 1);
  }

  #grace(): number {
    return this.#dice.chance(0.4) ? 0 : this.span(1, 12);
  }

  #later(chance: number, make: () => object) {
    return this.hasAll ? this.#dice.maybe(chance, make) : {};
  }
}

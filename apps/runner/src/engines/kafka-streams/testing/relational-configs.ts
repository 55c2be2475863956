import type { Dice } from "./dice.ts";
import { RandomConfigs } from "./random-configs.ts";

const columnTypes = {
  k: ["text", "json"],
  g: ["text", "text", "boolean"],
  n: ["integer", "number", "text", "date"],
  x: ["number", "text", "timestamp"],
  flag: ["boolean", "text"],
  S: ["text"],
  N: ["text"],
  o: ["json", "text"],
  t: ["timestamp"],
  odd: ["text", "text", "text", "number", "integer"],
  date: ["text", "timestamp", "date"],
};

/** Leans to the options that give nodes SQL's meaning. */
export class RelationalConfigs extends RandomConfigs {
  readonly #dice: Dice;

  constructor(dice: Dice, unitMs: number, hasAll: boolean) {
    super(dice, unitMs, hasAll);
    this.#dice = dice;
  }

  override source() {
    const dice = this.#dice;
    const declared = Object.entries(columnTypes).filter(() => dice.chance(0.25));
    return { columns: declared.map(([name, types]) => ({ name, type: dice.pick(types) })) };
  }

  override join(left, right) {
    const config = super.join(left, right);
    return config.with === "table" ? { ...config, kind: this.#dice.pick(["semi", "anti"]) } : config;
  }

  override latest() {
    const config = super.latest();
    return this.#dice.chance(0.4) ? { keep: "all", ...(config.key && { key: config.key }) } : config;
  }

  override aggregate(takes) {
    return { aggregates: super.aggregate(takes).aggregates, groupBy: {}, keepEmpty: true };
  }

  override top(takes) {
    const config = super.top(takes);
    return {
      ...config,
      orderBy: config.orderBy.map((order) => ({ ...order, nullsFirst: this.#dice.chance(0.7) })),
    };
  }

  override running() {
    const { rows: _, ...config } = super.running();
    return { ...config, current: true, peers: true };
  }
}

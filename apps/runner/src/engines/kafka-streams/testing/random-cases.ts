import { checkTopology, portsOf } from "@casement/topology";
import { Dice } from "./dice.ts";
import { RandomConfigs } from "./random-configs.ts";
import { dates, numbers, texts } from "./random-expressions.ts";
import { RelationalConfigs } from "./relational-configs.ts";

const HOUR = 3_600_000;

/** Most cases count in single milliseconds, where every boundary is hit. The others cross a change of clocks. */
const scales = [
  { originMs: 0, unitMs: 1 },
  { originMs: 0, unitMs: 1 },
  { originMs: 1_700_000_000_000, unitMs: 1 },
  { originMs: Date.UTC(2024, 2, 28), unitMs: 2 * HOUR },
];

const firstTypes = ["filter", "map", "map", "route", "window", "window", "window", "join", "join"];
const takeEither = ["filter", "map", "route", "flatten", "aggregate", "top"];
const allTypes = [
  ...takeEither,
  ...["window", "window", "window", "join", "join", "join", "join", "dedup", "running", "running"],
  ...[
    "pattern",
    "pattern",
    "latest",
    "latest",
    "latest",
    "aggregate",
    "aggregate",
    "top",
    "changes",
    "script",
  ],
];

const iso = (time: number) => new Date(time).toISOString();

/** How a source's time is written, with the options that read it. */
const spellings = [
  { write: String, options: {} },
  { write: String, options: { timeUnit: "ms" } },
  { write: (time) => `${time}999`, options: { timeUnit: "us" } },
  { write: (time) => `${time}000001`, options: { timeUnit: "ns" } },
  { write: (time) => `${time / 1000}`, options: { timeUnit: "s" } },
  { write: (time) => `"${iso(time)}"`, options: {} },
  {
    write: (time) => `"${iso(time).replace("T", " ").slice(0, -1)}"`,
    options: { timeZone: "America/New_York" },
  },
  { write: (time) => `"${iso(time).replace(/(\d+)-(\d+)-(\d+)T(.*)Z/, "$3/$2/$1 $4")}"`, options: {} },
  {
    write: (time) => `"${iso(time).replace(/\D/g, "")}"`,
    options: { timeFormat: "yyyyMMddHHmmssSSS", timeZone: "UTC" },
  },
];

/** A topology and the lines of each of its sources, made from the seed alone. */
export function randomCase(seed: number) {
  return drawCase(seed, allTypes);
}

/** Alerts have cases of their own, which leaves each of the others as it is. */
export function alertCase(seed: number) {
  const types = ["alert", "alert", "alert", "alert", "latest", "aggregate", "window", "filter"];
  return { ...drawCase(2 * seed + 1, types), seed: `alerts ${seed}` };
}

/** So have the nodes and options that give SQL's meaning. */
export function relationalCase(seed: number) {
  const types = [
    "latest",
    "latest",
    "join",
    "join",
    "join",
    "union",
    "union",
    "aggregate",
    "top",
    "running",
    "filter",
  ];
  return { ...drawCase(2 * seed + 1, types, RelationalConfigs), seed: `relational ${seed}` };
}

function drawCase(seed: number, types: string[], Configs = RandomConfigs) {
  const dice = new Dice(seed);
  for (;;) {
    // Even seeds draw only the first node types and options, so that those which once found a difference stay as they are.
    const drawing = new Drawing(dice, seed % 3 === 0, seed % 2 === 1, Configs);
    const topology = {
      format: 1,
      name: `Case ${seed}`,
      deploy: { engine: "kafka-streams" },
      ...drawing.draw(types),
    };
    const { plan, problems } = checkTopology(topology, { purpose: "run" });
    if (plan) return { seed, topology, plan, inputs: drawing.inputs };
    // A table can't be loaded first from a source that feeds both sides, its rows have no $time, and a step that
    // repeats is a list. Any other error is this file's own.
    const isExpected = ({ code, field }) =>
      field === "loadFirst" ||
      code === "not-in-table" ||
      (code === "bad-expression" && field.startsWith("steps"));
    const fault = problems.find((problem) => problem.severity === "error" && !isExpected(problem));
    if (fault) throw new Error(`Case ${seed} is not valid: ${JSON.stringify(fault)}`);
  }
}

/** Without the edges that merge streams. Where those meet behind a repartition, the order of equal times is open. */
export function unmergedCase({ seed, topology, inputs }) {
  const isFirst = ({ to, toPort }, index, all) =>
    all.findIndex((edge) => edge.to === to && edge.toPort === toPort) === index;
  const unmerged = { ...topology, edges: topology.edges.filter(isFirst) };
  return { seed, topology: unmerged, plan: checkTopology(unmerged, { purpose: "run" }).plan, inputs };
}

class Drawing {
  readonly inputs: Record<string, string[]> = {};
  readonly #nodes = [];
  readonly #edges = [];
  /** The ports that later nodes may read. */
  readonly #ports = [];
  readonly #dice: Dice;
  readonly #scale: (typeof scales)[number];
  /** Many records into many windows and joins, for the rules that only a rare order of times brings out. */
  readonly #dense: boolean;
  readonly #configs: RandomConfigs;

  constructor(dice: Dice, dense: boolean, hasAll: boolean, Configs: typeof RandomConfigs) {
    this.#dice = dice;
    this.#dense = dense;
    this.#scale = dense ? scales[0] : dice.pick(scales);
    this.#configs = new Configs(dice, this.#scale.unitMs, hasAll);
  }

  draw(types: string[]) {
    const dice = this.#dice;
    const { hasAll } = this.#configs;
    dice.some(1, this.#dense ? 2 : 3, () => this.#source());
    if (hasAll) dice.some(this.#dense ? 8 : 2, 8, () => this.#node(dice.pick(types)));
    else if (this.#dense) dice.some(8, 8, () => this.#node(dice.chance(0.8) ? "window" : "join"));
    else dice.some(1, 5, () => this.#node(dice.pick(firstTypes)));
    for (const { kind: _, ...port } of [...this.#ports])
      this.#add("sink", { connector: "table" }, [port], []);
    // The order of the edges is the order in which a port's copies are sent.
    if (dice.chance(0.5)) this.#edges.reverse();
    return { nodes: this.#nodes, edges: this.#edges };
  }

  #node(type: string) {
    const configs = this.#configs;
    const hasTables = this.#ports.some(({ kind }) => kind === "table");
    const either = () => (hasTables && this.#dice.chance(0.6) ? "table" : "events");
    if ((type === "changes" || type === "union") && !hasTables) return this.#node("latest");
    if (type === "union")
      return this.#add(
        type,
        {},
        [...this.#input("table", "left"), ...this.#input("table", "right")],
        ["out"],
        "table",
      );
    if (type === "join") {
      const [left, right] = [either(), either()];
      const config = configs.join(left, right);
      return this.#add(
        type,
        config,
        [...this.#input(left, "left"), ...this.#input(right, "right")],
        ["out"],
        left,
      );
    }
    const takes =
      type === "changes" ? "table" : [...takeEither, "alert"].includes(type) ? either() : "events";
    const config = configs[type](takes);
    const gives = ["latest", "aggregate", "top"].includes(type)
      ? "table"
      : type === "changes" || type === "alert"
        ? "events"
        : takes;
    const ports = portsOf({ type, config }).outputs.filter((port) => port !== "dropped");
    return this.#add(type, config, this.#input(takes), ports, gives);
  }

  #add(type, config, inputs, ports = ["out"], kind = "events") {
    const id = `${this.#dice.pick([type, type, "class ", 'é"\\u000a.'])}${this.#nodes.length}`;
    this.#nodes.push({ id, type, config });
    this.#edges.push(...inputs.map((input) => ({ ...input, to: id })));
    this.#ports.push(...ports.map((fromPort) => ({ from: id, fromPort, kind })));
    if (type !== "sink" && portsOf({ type, config }).outputs.includes("dropped") && this.#dice.chance(0.6)) {
      // Each engine words its own messages, and reads its own wall clock.
      this.#add("map", { drop: ["message", "aheadByMs"] }, [{ from: id, fromPort: "dropped" }]);
    }
    return id;
  }

  /** Only events can be merged. */
  #input(wanted: string, toPort = "in") {
    const dice = this.#dice;
    const choices = this.#ports.filter(
      ({ from, kind }) => kind === wanted && (!this.#dense || kind === "table" || from in this.inputs),
    );
    const ports = dice.some(1, dice.chance(0.25) && wanted === "events" ? 2 : 1, () => dice.pick(choices));
    return [...new Set(ports)].map(({ from, fromPort }) => ({ from, fromPort, toPort }));
  }

  #source() {
    const dice = this.#dice;
    const { write, options } = dice.chance(0.6) ? spellings[0] : dice.pick(spellings);
    const id = this.#add(
      "source",
      { connector: "file", path: "in.jsonl", key: "k", time: "t", ...options, ...this.#configs.source() },
      [],
    );
    const disorder = dice.pick(this.#dense ? [6, 12, 20] : [0, 3, 12, 30]);
    let clock = this.#scale.originMs;
    this.inputs[id] = dice.some(0, this.#dense ? 200 : 40, () => {
      clock += this.#configs.span(0, dice.chance(0.1) ? 15 : 3);
      const time = write(Math.max(0, clock - (dice.chance(0.4) ? this.#configs.span(0, disorder) : 0)));
      if (dice.chance(0.02)) return dice.pick(['{"t":', "[1]", "null", "nonsense", '{"t":1} 2', '{"t":01}']);
      return randomLine(
        dice,
        dice.chance(0.04) ? dice.pick(["null", "-5", '"soon"', '"2999-01-01T00:00:00Z"']) : time,
      );
    });
  }
}

/** Written as text, so that numbers keep their spelling. */
function randomLine(dice: Dice, time: string): string {
  const text = () => JSON.stringify(dice.pick(texts));
  const fields = {
    k: dice.pick(['"a"', '"a"', '"a"', '"b"', '"b"', "7", "7.0", "null"]),
    g: dice.pick(['"x"', '"y"', "true", "9007199254740993"]),
    n: dice.int(-3, 9),
    x: dice.int(-1000, 100_000) / 100,
    s: text(),
    flag: dice.pick(["true", "false", "null", "1"]),
    odd: dice.pick([dice.pick(numbers), dice.pick(numbers), text(), "[]", "{}", "-0.0"]),
    date: JSON.stringify(dice.pick(dates)),
    o: `{"b":${text()},"a":${dice.pick(numbers)}}`,
    list: `[${dice.some(0, 3, () => dice.pick([dice.int(0, 3), text(), "null"]))}]`,
    "unit price": text(),
  };
  const present = Object.entries(fields).filter(() => dice.chance(0.93));
  return `{"t":${time}${present.map(([name, value]) => `,"${name}":${value}`).join("")}}`;
}

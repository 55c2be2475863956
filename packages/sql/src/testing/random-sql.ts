import type { Json } from "@casement/topology";
import type { Tables } from "./run.ts";

const file = (name: string, more = "") => `WITH (connector = 'file', path = '${name}.jsonl'${more});`;
const changing = ", time = 't', deleteWhen = 'gone'";

/** Each has the columns k, v and s, as has each random query, so that any can stand in for any other. */
export const declarations = `
  CREATE TABLE a (id INT PRIMARY KEY, k INT, v INT, s TEXT, t TIMESTAMP) ${file("a", changing)}
  CREATE TABLE b (id INT, k INT, v INT, s TEXT, t TIMESTAMP, PRIMARY KEY (id, s)) ${file("b", changing)}
  CREATE TABLE fixed (id INT PRIMARY KEY, k INT, v INT, s TEXT) ${file("fixed")}
  CREATE TABLE e (k INT, v INT, s TEXT, t TIMESTAMP) ${file("e", ", time = 't', grace = '3s'")}
  CREATE TABLE f (k INT, v INT, s TEXT, t TIMESTAMP) ${file("f", ", time = 't', grace = '0s'")}
  CREATE TABLE loose (k INT, v INT, s TEXT, t TIMESTAMP) ${file("loose", ", time = 't'")}
  CREATE TABLE serial (k INT, v INT, s TEXT, t TIMESTAMP) ${file("serial", ", time = 't', grace = '2s'")}
`;

const START = Date.UTC(2025, 0, 1);

export class Random {
  #state: number;
  #aliases = 0;
  #views: string[] = [];

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  #int(bound: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * bound);
  }

  #pick<Item>(...items: Item[]): Item {
    return items[this.#int(items.length)];
  }

  #one(...makers: (() => string)[]): string {
    return this.#pick(...makers)();
  }

  /** What the sources get, and the rows that are left at the end. Few values make for ties, duplicates and nulls. */
  data(): { inputs: Tables; present: Tables } {
    const rows = (make: (second: number) => object) => {
      let second = 0;
      return Array.from({ length: this.#pick(0, 4, 9, 9, 14, 14, 14, 14) }, () => {
        second += this.#pick(0, 1, 1, 2, 4);
        const values = { k: this.#pick(0, 1, 1, 2, 3, null), v: this.#pick(-3, 0, 1, 2, 2, 7, null) };
        return { ...values, s: this.#pick("x", "y", "", "[null]", null), ...make(second) };
      });
    };
    const at = (second: number) => ({ t: new Date(START + second * 1000).toISOString() });
    const change = (second: number) => ({ id: this.#int(6), gone: this.#int(5) === 0, ...at(second) });
    let count = 0;
    const inputs = {
      a: rows(change),
      b: rows((second) => ({ ...change(second), s: this.#pick("x", "y") })),
      fixed: rows(() => ({ id: this.#int(6) })),
      e: rows((second) => at(second - this.#pick(0, 0, 1, 3))),
      f: rows(at),
      loose: rows(() => at(this.#int(30))),
      serial: rows((second) => at(second - this.#int(2) + ++count / 1000)),
    };
    const last = (list: Json[], key: (row) => string) =>
      [...new Map(list.map((row) => [key(row), row])).values()].filter((row) => !row.gone);
    const byId = ({ id }) => id;
    const present = {
      a: last(inputs.a, byId),
      b: last(inputs.b, ({ id, s }) => id + s),
      fixed: last(inputs.fixed, byId),
    };
    return { inputs, present: { ...inputs, ...present } };
  }

  statement(): string {
    this.#views = [];
    if (this.#int(4) > 0) return this.#query(1 + this.#int(3));
    const view = this.#query(1 + this.#int(2));
    this.#views = ["w", "w", "w", "w", "w", "w"];
    return `WITH w AS (${view}) ${this.#query(1 + this.#int(2))}`;
  }

  #alias(): string {
    return `r${++this.#aliases}`;
  }

  #from(depth: number): string {
    if (depth > 0) return `(${this.#query(depth)})`;
    return this.#pick("a", "a", "b", "fixed", "e", "f", "loose", ...this.#views);
  }

  #number(...tables: string[]): string {
    const column = () => `${this.#pick(...tables)}.${this.#pick("k", "v")}`;
    return this.#one(
      ...Array(6).fill(column),
      () => `${column()} ${this.#pick("+", "-", "*")} ${column()}`,
      () => `${column()} ${this.#pick("/", "%")} 2`,
      () => `coalesce(${column()}, 1)`,
      () => `CASE WHEN ${this.#condition(...tables)} THEN ${column()} ELSE 2 END`,
    );
  }

  #operator(): string {
    return this.#pick("=", "<>", "<", "<=", ">", ">=");
  }

  #condition(...tables: string[]): string {
    const number = () => this.#number(...tables);
    return this.#one(
      () => `${number()} ${this.#operator()} ${number()}`,
      () => `${number()} ${this.#operator()} ${this.#int(3)}`,
      () => `${number()} ${this.#pick("", "NOT ")}BETWEEN 0 AND 2`,
      () => `${number()} IS ${this.#pick("", "NOT ", "NOT ")}NULL`,
      () => `${this.#pick(...tables)}.s ${this.#pick("=", "<>", ">")} 'x'`,
      () => `(${this.#condition(...tables)} ${this.#pick("OR", "OR", "AND")} ${this.#condition(...tables)})`,
      () => `NOT (${this.#condition(...tables)})`,
    );
  }

  #columns(...tables: string[]): string {
    const text = `${this.#pick(...tables)}.s`;
    return `${this.#number(...tables)} AS k, ${this.#number(...tables)} AS v, ${this.#pick(text, text, `coalesce(${text}, 'y')`)} AS s`;
  }

  #where(...tables: string[]): string {
    return this.#int(3) === 0 ? `WHERE ${this.#condition(...tables)}` : "";
  }

  #aggregate(table: string, over = ""): string {
    const value = this.#number(table);
    const call = this.#pick(
      "count(*)",
      `count(${value})`,
      `sum(${value})`,
      `sum(${value})`,
      `min(${value})`,
      `max(${value})`,
      over ? "count(*)" : `count(DISTINCT ${value})`,
    );
    return `(${call}${this.#int(4) === 0 ? ` FILTER (WHERE ${this.#condition(table)})` : ""} ${over})::int`;
  }

  #match(x: string, y: string): string {
    const key = () => `${x}.k = ${y}.k`;
    return this.#one(
      key,
      key,
      () => `${this.#number(y)} = ${this.#number(x)}`,
      () => `${key()} AND ${y}.s = ${x}.s`,
      () => `${key()} AND ${this.#condition(x, y)}`,
      () => `${x}.v IS NOT DISTINCT FROM ${y}.k AND ${key()}`,
    );
  }

  /** It has every column, so rows that tie are the same. */
  #order(table: string): string {
    const columns = this.#pick("kvs", "vsk", "svk");
    const direction = () => this.#pick("", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    return [...columns].map((column) => `${table}.${column}${direction()}`).join(", ");
  }

  #query(depth: number): string {
    const [x, y, z] = [this.#alias(), this.#alias(), this.#alias()];
    const from = (alias: string) => `${this.#from(this.#int(depth))} ${alias}`;
    const first = `${this.#from(depth - 1)} ${x}`;
    const join = () =>
      `SELECT ${this.#columns(x, y)} FROM ${first} ${this.#joinKind()} ${from(y)} ON ${this.#match(x, y)} ${this.#where(x, y)}`;
    const having = () => (this.#int(4) === 0 ? `HAVING ${this.#aggregate(x)} ${this.#operator()} 1` : "");
    const withSubquery = () => `SELECT ${this.#columns(x)} FROM ${first} WHERE ${this.#test(x, depth)}`;
    return this.#one(
      () => `SELECT ${this.#pick("", "DISTINCT ")}${this.#columns(x)} FROM ${first} ${this.#where(x)}`,
      join,
      join,
      () =>
        `SELECT ${this.#columns(x, y, z)} FROM ${first}, ${from(z)}, ${from(y)} WHERE ${this.#match(y, z)} AND ${this.#match(x, y)}`,
      () => `SELECT k, ${x}.v, ${y}.s FROM ${first} ${this.#joinKind()} ${from(y)} USING (k)`,
      () =>
        `SELECT ${this.#columns(x, y)} FROM ${first} ${this.#joinKind()} ${this.#pick("a", "b", "fixed")} ${y} ON ${x}.v = ${y}.id ${this.#pick("", `AND ${x}.s = ${y}.s`)}`,
      () =>
        `SELECT ${this.#number(x)} AS k, ${this.#aggregate(x)} AS v, ${this.#pick(`max(${x}.s) AS s FROM ${first} GROUP BY 1`, `${x}.s FROM ${first} ${this.#where(x)} GROUP BY 1, ${x}.s`)} ${having()}`,
      () =>
        `SELECT ${this.#aggregate(x)} AS k, ${this.#aggregate(x)} AS v, min(s) AS s FROM ${first} ${this.#where(x)} ${having()}`,
      () =>
        `SELECT ${this.#columns(x)} FROM ${first} ${this.#pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT")} SELECT k, v, s FROM ${from(y)}`,
      withSubquery,
      withSubquery,
      () =>
        `SELECT ${x}.k, ${this.#scalar(x, depth)} AS v, CASE ${this.#test(x, depth)} WHEN true THEN 'x' WHEN false THEN 'y' END AS s FROM ${first}`,
      () =>
        `SELECT k, v, s FROM ${first} ORDER BY ${this.#order(x)} LIMIT ${this.#int(5)} ${this.#pick("", "", "OFFSET 1")}`,
      () => `SELECT DISTINCT ON (k) k, v, s FROM ${first} ORDER BY k, ${this.#order(x)}`,
      () =>
        `SELECT k, ${this.#pick("v", "n::int AS v")}, s FROM (SELECT k, v, s, ${this.#rank(x)} AS n FROM ${first}) ${y} WHERE n ${this.#pick("= 1", "<= 2", "< 4", "= 2")} AND ${this.#pick("true", this.#condition(y))}`,
      () =>
        `SELECT k, ${this.#aggregate(x, `OVER (${this.#pick("", "PARTITION BY k", "PARTITION BY s, k")})`)} AS v, s FROM ${first}`,
      () =>
        `SELECT ${x}.k, (item + n)::int AS v, s FROM ${first}, unnest(ARRAY[k, v]) WITH ORDINALITY AS ${y}(item, n) ${this.#where(x)}`,
      () =>
        `SELECT ${this.#columns(x, z)} FROM ${first} ${this.#pick("", "LEFT")} JOIN LATERAL (SELECT k, v, s FROM ${from(y)} ${this.#tie(x, y)} ORDER BY ${this.#order(y)} LIMIT 2) ${z} ON true`,
      () => this.#timed(x, y),
      () => this.#timed(x, y),
      () => this.#timed(x, y),
    );
  }

  #joinKind(): string {
    return `${this.#pick("", "", "LEFT", "LEFT", "RIGHT", "FULL")} JOIN`;
  }

  #rank(x: string): string {
    const partition = this.#pick("", "PARTITION BY k", "PARTITION BY s, k % 2");
    return this.#pick(
      `row_number() OVER (${partition} ORDER BY ${this.#order(x)})`,
      `rank() OVER (${partition} ORDER BY v ${this.#pick("", "DESC")})`,
    );
  }

  #tie(x: string, y: string): string {
    return this.#one(
      () => this.#where(y),
      () => `WHERE ${this.#match(x, y)}`,
      () => `WHERE ${this.#condition(x, y)}`,
    );
  }

  #scalar(x: string, depth: number): string {
    const y = this.#alias();
    const rows = `FROM ${this.#from(this.#int(depth))} ${y} ${this.#tie(x, y)}`;
    return this.#one(
      () => `(SELECT ${this.#aggregate(y)} ${rows})`,
      () => `(SELECT count(*)::int + ${x}.v ${rows} ${this.#pick("", "HAVING count(*) < 2")})`,
      () => `(SELECT ${this.#number(x, y)} ${rows} ORDER BY ${this.#order(y)} LIMIT 1)`,
      () => `(SELECT ${this.#number(y)} FROM a ${y} WHERE ${y}.id = ${this.#pick(`${x}.k`, "1")})`,
    );
  }

  #test(x: string, depth: number): string {
    const y = this.#alias();
    const rows = `FROM ${this.#from(this.#int(depth))} ${y} ${this.#tie(x, y)}`;
    const not = this.#pick("", "NOT ");
    const values = this.#pick(
      `${this.#number(y)} ${rows}`,
      `${this.#number(y)} ${rows}`,
      `${this.#aggregate(y)} ${rows} ${this.#pick("", `GROUP BY ${y}.s`)}`,
    );
    return this.#one(
      () => `${not}EXISTS (SELECT ${values})`,
      () => `${this.#number(x)} ${not}IN (SELECT ${values})`,
      () => `${this.#number(x)} ${not}IN (SELECT ${values})`,
      () => `(${x}.k, ${x}.s) ${not}IN (SELECT ${y}.v, ${y}.s ${rows})`,
      () => `${not}${this.#number(x)} ${this.#operator()} ${this.#pick("ANY", "ALL")} (SELECT ${values})`,
      () => `${this.#number(x)} ${this.#operator()} ${this.#scalar(x, depth)}`,
      () => `(${this.#condition(x)} ${this.#pick("OR", "AND")} ${this.#test(x, depth)})`,
    );
  }

  #timed(x: string, y: string): string {
    const seconds = (...counts: number[]) => `INTERVAL '${this.#pick(...counts)} seconds'`;
    const events = () => this.#pick("e", "e", "f", "f", "serial", "loose");
    const union = "(SELECT * FROM e WHERE v <> 0 UNION ALL SELECT * FROM f)";
    const near = () =>
      `${this.#pick(this.#match(x, y), "true")} AND ${y}.t ${this.#pick(">", ">=")} ${x}.t ${this.#pick("-", "-", "+")} ${seconds(0, 1, 3)} AND ${x}.t + ${seconds(0, 2, 4)} ${this.#pick(">", ">=")} ${y}.t`;
    const windows = () =>
      this.#pick(
        `TUMBLE(${this.#pick(events(), "a")}, t, ${seconds(3, 10)})`,
        `HOP(${events()}, t, ${seconds(2, 3)}, ${seconds(4, 6)})`,
      );
    const bound = `extract(second FROM window_${this.#pick("start", "end")})::int`;
    const over = (frame: string) =>
      `OVER (${this.#pick("", "PARTITION BY k", "PARTITION BY k, s")} ORDER BY t ${frame})`;
    const rows = () =>
      over(
        `ROWS BETWEEN ${this.#pick("2", "UNBOUNDED")} PRECEDING AND ${this.#pick("CURRENT ROW", "1 PRECEDING")}`,
      );
    return this.#one(
      () =>
        `SELECT ${this.#columns(x, y)} FROM ${this.#pick(events(), union)} ${x} ${this.#pick("", "LEFT", "RIGHT")} JOIN ${events()} ${y} ON ${near()}`,
      () =>
        `SELECT ${this.#columns(x, y)} FROM ${events()} ${x} FULL JOIN ${events()} ${y} ON ${x}.k = ${y}.k AND ${near()}`,
      () =>
        `SELECT k, v, s FROM ${events()} ${x} WHERE ${this.#pick("", "NOT")} EXISTS (SELECT FROM ${events()} ${y} WHERE ${near()})`,
      () =>
        `SELECT ${bound} AS k, ${this.#aggregate(x)} AS v, s FROM ${windows()} ${x} ${this.#where(x)} GROUP BY window_start, window_end, s`,
      () => `SELECT ${bound} AS k, v, s FROM ${windows()} ${x} ${this.#where(x)}`,
      () =>
        `SELECT k, ${this.#aggregate(x, over(this.#pick("", `RANGE ${seconds(1, 4)} PRECEDING`)))} AS v, s FROM ${this.#pick("e", "f", union)} ${x} ${this.#where(x)}`,
      () =>
        `SELECT ${this.#pick("lag(v)", "lag(v, 2, 9)", "first_value(v)")} ${rows()} AS k, ${this.#aggregate(x, rows())} AS v, s FROM serial ${x}`,
    );
  }
}

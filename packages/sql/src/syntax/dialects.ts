import { Refusal } from "../model/refusal.ts";
import { matchParentheses, spellingOf, type Token } from "./tokens.ts";

/** `FOR SYSTEM_TIME AS OF`, which Postgres' grammar has no place for. */
export interface AsOf {
  location: number;
  /** The column's name with that of its table. Null for PROCTIME(). */
  column: string[] | null;
}

export interface Rewritten {
  /** Each keeps the position of the token that it stands for. */
  tokens: Token[];
  /** By the position of the table's name. */
  asOf: Map<number, AsOf>;
}

/** The name of the constraint that stands for `WATERMARK FOR column AS`, up to the column. */
export const watermarkPrefix = "watermark for ";
/** The type that stands for `AS PROCTIME()`. */
export const processingTimeType = "proctime";

const windowFunctions = new Set(["tumble", "hop", "session", "cumulate"]);
const units = /^(?:(?:nano|micro|milli)?second|minute|hour|day|week|month|quarter|year|decade|century)s?$/;
/** Those that Postgres' grammar takes behind the quotes. */
const ownUnits = /^(?:second|minute|hour|day|month|year)$/;

/** Spells what Flink, ksqlDB and RisingWave write differently in a way that Postgres' parser takes. */
export function rewriteDialects(tokens: Token[]): Rewritten {
  const rewriter = new Rewriter(tokens);
  for (const index of tokens.keys()) {
    rewriter.definition(index);
    rewriter.query(index);
  }
  const kept = tokens.map((token, index) => ({ ...token, text: rewriter.texts[index] ?? "" }));
  return { tokens: kept.filter(({ text }) => text !== ""), asOf: rewriter.asOf };
}

function foldedName(token: Token): string {
  return token.text.startsWith('"') ? spellingOf(token) : token.word;
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

class Rewriter {
  readonly texts: string[];
  readonly asOf = new Map<number, AsOf>();
  readonly #tokens: Token[];
  readonly #closers: Map<number, number>;
  readonly #isTable: boolean;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
    this.texts = tokens.map(({ text }) => text);
    this.#closers = matchParentheses(tokens);
    const start = tokens.slice(0, 3).map(({ word }) => word);
    this.#isTable =
      /^create (?:temporary )?(?:table|stream|source)\b/.test(start.join(" ")) &&
      !tokens.some(({ word }) => word === "select");
  }

  definition(at: number): void {
    if (at === 0 && /^create (stream|source)$/.test(`${this.#word(0)} ${this.#word(1)}`))
      this.#put(1, "table");
    if (!this.#isTable) return;
    const [before, token] = [this.#word(at - 1), this.#tokens[at]];
    const startsItem = before === "(" || before === ",";
    if (this.#has(at, "comment") && this.#word(at + 1).startsWith("'")) this.#put(at, "", "");
    if (this.#has(at, "not enforced")) this.#put(at, "", "");
    if (this.#has(at, "as proctime ( )")) this.#put(at, "", processingTimeType, "", "");
    if (token && startsItem && token.text.startsWith("'") && this.#has(at + 1, "="))
      this.#put(at, quoted(spellingOf(token)));
    if (this.#has(at, "array <") && this.#has(at + 3, ">")) this.#put(at, "", "", this.#word(at + 2), "[]");
    const column = this.#tokens[at + 2];
    if (column && startsItem && this.#has(at, "watermark for") && this.#has(at + 3, "as")) {
      this.#put(at, "constraint", "", quoted(watermarkPrefix + foldedName(column)), "check (");
      let end = at + 4;
      while (!["", ",", ")"].includes(this.#word(end))) end = (this.#closers.get(end) ?? end) + 1;
      this.texts[end] = `) ${this.texts[end] ?? ""}`;
    }
  }

  query(at: number): void {
    // To Postgres it is who has logged in. Here nobody has, and many streams have such a column.
    if (this.#has(at, "user")) this.#put(at, quoted("user"));
    if (this.#has(at, "with local time zone")) this.#put(at + 1, "");
    if (this.#has(at, "table (") && windowFunctions.has(this.#word(at + 2))) {
      this.#put(at, "", "");
      this.#put(this.#closers.get(at + 1) ?? at, "");
    }
    if (windowFunctions.has(this.#word(at)) && this.#has(at + 1, "( table")) {
      this.#put(at + 2, "");
      // The table is a subquery, or a name that may have a schema.
      const after = (this.#closers.get(at + 3) ?? (this.#has(at + 4, ".") ? at + 5 : at + 3)) + 1;
      if (this.#has(after, "partition by")) this.#put(after, ",", "partition_by =>");
      // In Flink's spelling, no PARTITION BY means that all rows share their sessions.
      else if (this.#has(at, "session") && this.#has(after, ","))
        this.#put(after, ", partition_by => ROW(),");
    }
    if (this.#has(at, ", descriptor (")) this.#put(at + 1, "");
    if (this.#has(at, "for system_time as of")) this.#takeAsOf(at);
    if (this.#has(at, "emit changes") && at === this.#tokens.length - 2) this.#put(at, "", "");
    // Postgres would take the plural in INTERVAL '10' MINUTES for an alias, and the interval for seconds.
    const amount = this.#has(at, "interval") && /^'?(-?[\d.]+)'?$/.exec(this.#word(at + 1));
    const isForeign = !this.#word(at + 1).startsWith("'") || !ownUnits.test(this.#word(at + 2));
    if (amount && isForeign && units.test(this.#word(at + 2)))
      this.#put(at + 1, `'${amount[1]} ${this.#word(at + 2)}'`, "");
  }

  #takeAsOf(at: number): void {
    const isNow = this.#has(at + 4, "proctime ( )");
    const length = isNow || this.#has(at + 5, ".") ? 3 : 1;
    const parts = this.#tokens.slice(at + 4, at + 4 + length);
    const location = parts[0]?.from ?? this.#tokens[at]?.from ?? 0;
    if (!/^[\p{L}_"]/u.test(this.#word(at + 4)) || /^[-+('.]/.test(this.#word(at + 4 + length))) {
      const remedy = "Name the time column of the left side, or write PROCTIME().";
      throw new Refusal(location, "FOR SYSTEM_TIME AS OF takes no expression.", remedy);
    }
    const column = isNow ? null : parts.filter(({ text }) => text !== ".").map(foldedName);
    // The table's name may have a schema and an alias.
    let name = at - 1;
    while (name > at - 6 && !/^(join|from|,)$/.test(this.#word(name - 1)) && this.#word(name) !== ")") name--;
    this.asOf.set(this.#tokens[name]?.from ?? -1, { location, column });
    this.texts.fill("", at, at + 4 + length);
  }

  #word(at: number): string {
    return this.#tokens[at]?.word ?? "";
  }

  #has(at: number, words: string): boolean {
    return words.split(" ").every((word, offset) => this.#word(at + offset) === word);
  }

  #put(at: number, ...texts: string[]): void {
    this.texts.splice(at, texts.length, ...texts);
  }
}

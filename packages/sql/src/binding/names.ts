import { didYouMean, quote } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import type { Field } from "../plan/plan.ts";

export interface NamedTable {
  name: string;
  fields: Field[];
  /** Its columns that were declared AS PROCTIME(). */
  processingTimes?: string[];
}

/** What to write for the columns that ksqlDB adds by itself. */
const ksqlColumns = new Map([
  ["rowtime", "Declare a TIMESTAMP column, and name it in WITH (time = 'at')."],
  ["windowstart", "Write window_start, which TUMBLE, HOP and SESSION add."],
  ["windowend", "Write window_end, which TUMBLE, HOP and SESSION add."],
]);

/** Those that have exactly this name, or else those that have it in another letter case. */
export function named<Item extends { name: string }>(items: readonly Item[], name: string): Item[] {
  const exact = items.filter((item) => item.name === name);
  return exact.length > 0 ? exact : items.filter((item) => item.name.toLowerCase() === name.toLowerCase());
}

export function suggest(name: string, items: readonly { name: string }[], otherwise: string): string {
  return items.length === 0 ? otherwise : didYouMean(name, [...new Set(items.map((item) => item.name))]);
}

/** What a FROM clause gives names to. */
export class Names {
  readonly tables: NamedTable[];
  /** What `*` stands for. A column of USING is here once. */
  readonly fields: Field[];

  constructor(tables: NamedTable[], fields = tables.flatMap((table) => table.fields)) {
    this.tables = tables;
    this.fields = fields;
  }

  beside(other: Names, location: number, fields = [...this.fields, ...other.fields]): Names {
    const twice = other.tables.find(
      ({ name }) => name !== "" && this.tables.some((one) => one.name === name),
    );
    if (twice) throw new Refusal(location, `${quote(twice.name)} is in FROM twice.`, "Give one an alias.");
    return new Names([...this.tables, ...other.tables], fields);
  }

  /** Undefined if the name may belong to a query around this one. */
  find(words: string[], location: number): Field | undefined {
    const [name = "", qualifier] = words.toReversed();
    const table = qualifier === undefined ? this : named(this.tables, qualifier)[0];
    const [field, other] = named(table?.fields ?? [], name);
    if (other) {
      const owner = this.tables.find(({ fields }) => fields.includes(other))?.name;
      const remedy = qualifier || !owner ? "Give one an alias." : `Say which, as in ${owner}.${name}.`;
      throw new Refusal(location, `Several columns are named ${quote(name)}.`, remedy);
    }
    if (words.length > 2 || (!field && table && table !== this)) throw this.unknown(words, location);
    return field;
  }

  star(qualifier: string | undefined, location: number): Field[] {
    const table = qualifier === undefined ? this : named(this.tables, qualifier)[0];
    if (!table) throw this.unknown([qualifier ?? "", "*"], location);
    return table.fields.filter(({ isHidden }) => !isHidden);
  }

  isProcessingTime(words: string[]): boolean {
    const [name = "", qualifier] = words.toReversed();
    const tables = qualifier === undefined ? this.tables : named(this.tables, qualifier);
    return tables.some(({ processingTimes }) => processingTimes?.includes(name));
  }

  unknown(words: string[], location: number): Refusal {
    const [name = "", qualifier] = words.toReversed();
    if (this.isProcessingTime(words)) {
      const cause =
        "Processing time can only be used in FOR SYSTEM_TIME AS OF, as results must not depend on it.";
      return new Refusal(location, cause, "Use the table's time column.");
    }
    const table = qualifier === undefined ? this : named(this.tables, qualifier)[0];
    if (words.length > 2 || (!table && named(this.fields, qualifier ?? "").length > 0)) {
      const remedy = `To reach into JSON, write ${qualifier}->>'${name}'.`;
      return new Refusal(location, `${quote(words.join("."))} is no column.`, remedy);
    }
    if (!table) {
      const remedy = suggest(qualifier ?? "", this.tables, "Add it there.");
      return new Refusal(location, `${quote(qualifier ?? "")} isn't in FROM.`, remedy);
    }
    const listed = ksqlColumns.get(name.toLowerCase()) ?? suggest(name, table.fields, "Add a FROM clause.");
    // Only double quotes keep capitals, and other dialects put text in those.
    const mayBeText = qualifier === undefined && name !== name.toLowerCase();
    const remedy = mayBeText ? `${listed} Text goes in single quotes.` : listed;
    return new Refusal(location, `There is no column ${quote(words.join("."))}.`, remedy);
  }
}

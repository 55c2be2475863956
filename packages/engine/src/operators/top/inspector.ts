import { type Json, type PlanNodeOf, parseJson } from "@casement/topology";
import type {
  MissingFromTopAnswer,
  MissingFromTopQuery,
  RankedRow,
  RankingAnswer,
  RankingQuery,
} from "../../api/table-inspection.ts";
import type { Reader } from "../../expressions/reader.ts";
import type { OperatorContext } from "../../operator-interface/operator.ts";
import { copyOfRow, type Row } from "../../records/change.ts";
import { compareText } from "../../state/key-table.ts";
import type { KeyedStore, KeyRange } from "../../state/keyed-store.ts";
import { searchFor } from "../common/select.ts";
import { emptyGroup, type Place, type Ranking, type TopGroup } from "./ranking.ts";

/** A query holds the deployment up, so it looks at no more entries than these. */
const MOST_EXAMINED = 100_000;
const MOST_PLACES = 1000;

interface TopState {
  ranking: Ranking;
  groups: KeyedStore<TopGroup>;
  entries: KeyedStore<[group: string, entry: string]>;
}

const groupValueOf = (group: string): Json => parseJson(group.slice(1, -1));

/** Reads a top, and changes nothing. */
export class TopInspector {
  private readonly orderReaders: Reader<Json>[];

  constructor(
    private readonly node: PlanNodeOf<"top">,
    private readonly context: OperatorContext,
    private readonly top: TopState,
  ) {
    this.orderReaders = node.orderBy.map(({ by }) => context.compile.value({ ...by }));
  }

  /** The results by key as text, where place 10 comes before place 2. */
  *scan({ prefix = "", from, reverse = false }: KeyRange = {}): Generator<Row> {
    const { groups, ranking } = this.top;
    const start = reverse ? (from ?? `${prefix}\uffff`) : from !== undefined && from > prefix ? from : prefix;
    const [[around] = [start]] = groups.scan({ from: start, reverse: true });
    for (const [group] of groups.scan({ from: around, reverse })) {
      if (!group.startsWith(prefix) && !prefix.startsWith(group) && group < prefix === reverse) return;
      const rows = ranking
        .resultsOf(group)
        .filter(({ key }) => key?.startsWith(prefix) && (reverse ? key <= start : key >= start))
        .sort((a, b) => compareText(a.key as string, b.key as string));
      yield* reverse ? rows.reverse() : rows;
    }
  }

  ranking({ search, offset = 0, limit = 20 }: RankingQuery): RankingAnswer {
    const { groups } = this.top;
    const contains = searchFor(search);
    const rankings: RankingAnswer["rankings"] = [];
    let [examined, matched] = [0, 0];
    for (const [group, { candidates, shown }] of groups.scan()) {
      if (search ? examined++ >= MOST_EXAMINED : rankings.length >= limit) break;
      if (!contains(group.slice(1, -1)) || matched++ < offset || rankings.length >= limit) continue;
      const places: RankedRow[] = [];
      for (const place of this.top.ranking.places(group))
        if (places.push(this.plain(place)) >= MOST_PLACES) break;
      rankings.push({ group: groupValueOf(group), candidates, shown, places });
    }
    return { groups: search ? matched : groups.size, rankings, partial: examined > MOST_EXAMINED };
  }

  whyMissing({ key }: MissingFromTopQuery): MissingFromTopAnswer {
    const nothing = { group: null, place: null, by: null, cutoff: null };
    const found = this.node.over === "table" ? this.top.entries.get(key) : this.findEvent(key);
    if (found === undefined) {
      if (this.node.over === "events") return { ...nothing, why: "not-kept" };
      return { ...nothing, why: this.isInInput(key) ? "no-key" : "no-row" };
    }
    const [group, entry] = found;
    const { ranking } = this.top;
    const listed = ranking.listedIn(group);
    const { shown, lastRank, ...state } = this.top.groups.get(group) ?? emptyGroup();
    const last = listed?.at(-1)?.[0] ?? state.last;
    const [row, lastRow] = [entry, last].map((each) =>
      (listed ? new Map(listed) : ranking.candidates).get(each),
    );
    let place = 0;
    for (const [other] of ranking.candidatesOf(group)) if (++place > MOST_EXAMINED || other >= entry) break;
    return {
      why: entry <= last ? "shown" : "outranked",
      group: groupValueOf(group),
      place: place > MOST_EXAMINED ? null : place,
      by: row ? this.orderValuesOf(row) : null,
      cutoff: lastRow ? this.plain({ entry: last, row: lastRow, place: shown, rank: lastRank }) : null,
    };
  }

  private findEvent(key: string): [group: string, entry: string] | undefined {
    let examined = 0;
    for (const [group] of this.top.groups.scan()) {
      for (const [entry, row] of this.top.ranking.candidatesOf(group)) {
        if (examined++ >= MOST_EXAMINED) return undefined;
        if (row.key === key) return [group, entry];
      }
    }
    return undefined;
  }

  private isInInput(key: string): boolean {
    const rows = this.context.rowsAt();
    let examined = 0;
    for (const row of rows.scan({ from: key })) {
      if (row?.key === key) return true;
      if (rows.isOrdered || ++examined >= MOST_EXAMINED) break;
    }
    return false;
  }

  private plain({ row, place, rank }: Place): RankedRow {
    return { place, rank, key: row.key, by: this.orderValuesOf(row), value: row.toPlain().value };
  }

  private orderValuesOf(row: Row): Json[] {
    const copy = copyOfRow(row);
    return this.orderReaders.map((read) => read(copy));
  }
}

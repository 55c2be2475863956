import type { PlanNodeOf } from "@casement/topology";
import type { TableOutput } from "../../operator-interface/table.ts";
import { isSameRow } from "../../records/change.ts";
import type { StreamRecord } from "../../records/record.ts";
import type { OrderReader } from "./order.ts";
import type { Ranking, TopGroup } from "./ranking.ts";
import type { Touched } from "./rerank.ts";
import { haveOtherLeads, indexFor, keptRow, type Listed, LONGEST_LIST } from "./short-lists.ts";

const NONE: readonly Listed[] = [];

/** Ranks the events of the groups whose places are a list. */
export class ListedGroups {
  readonly startsLists: boolean;
  /** Whether results with different leads are sure to differ, which spares decoding them to find out. */
  private readonly leadsShow: boolean;

  constructor(
    private readonly node: PlanNodeOf<"top">,
    private readonly ranking: Ranking,
    private readonly order: OrderReader,
    private readonly out: TableOutput,
  ) {
    this.startsLists = node.over === "events" && !node.ties && node.n <= LONGEST_LIST;
    // Only a field of the name that the rank is set under could be overwritten by it.
    const rankField = node.rankAs?.toLowerCase();
    const leadField = order.leadField?.path[0]?.toLowerCase();
    this.leadsShow = leadField !== undefined && !rankField?.startsWith(leadField);
  }

  /** A group that had places before its top became short keeps them among the ordered candidates. */
  has(state: TopGroup): boolean {
    return this.startsLists && state.last === "";
  }

  /** For the record that `order` has read last. */
  offer(touched: Touched, record: StreamRecord, arrival: number): void {
    const { state } = touched;
    const { lead } = this.order;
    if (lead > state.lastLead) return;
    const { n } = this.node;
    const list = touched.list ?? (state.shown === 0 ? NONE : this.listOf(touched.key));
    const order = this.order.order();
    const index = indexFor({ lead, order }, list);
    const next = index < n ? list.slice(0, n - 1) : null;
    if (next !== null) {
      const row = keptRow(record, this.node.rankAs !== null);
      next.splice(index, 0, { lead, order, arrival, row, filedIn: 0, filedAt: 0 });
      touched.list = next;
      state.candidates = next.length;
    }
    state.lastLead = (next ?? list)[n - 1]?.lead ?? Number.NaN;
  }

  /** Stores a group's new list, and gives the old one. */
  replace(group: string, state: TopGroup, list: Listed[]): readonly Listed[] {
    const old = state.shown === 0 ? NONE : this.listOf(group);
    this.ranking.lists.put(group, list);
    state.candidates = state.shown = state.lastRank = list.length;
    return old;
  }

  /** Sends the places that differ. */
  send(group: string, old: readonly Listed[], list: Listed[]): void {
    const { ranking, out } = this;
    for (let index = 0; index < list.length; index++) {
      const [before, after] = [old[index], list[index] as Listed];
      if (before?.arrival === after.arrival) continue;
      const key = `${group}${index + 1}]`;
      const [from, to] = [
        before ? ranking.rowOf(key, before.row, index + 1) : null,
        ranking.rowOf(key, after.row, index + 1),
      ];
      // Records only move down, so the note of this one has been handed on already.
      after.filedIn = before?.filedIn ?? 0;
      after.filedAt = before?.filedAt ?? 0;
      const areKnownToDiffer = before !== undefined && this.leadsShow && haveOtherLeads(before, after);
      if (areKnownToDiffer || !isSameRow(from, to)) out.sendChanged(key, from, to, after);
    }
  }

  /** After an edit has lowered n. */
  shorten(group: string, state: TopGroup): void {
    this.replace(group, state, this.listOf(group).slice(0, this.node.n));
  }

  private listOf(group: string): readonly Listed[] {
    return this.ranking.lists.get(group) ?? NONE;
  }
}

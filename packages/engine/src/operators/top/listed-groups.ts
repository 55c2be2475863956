import type { PlanNodeOf } from "@casement/topology";
import type { TableOutput } from "../../operator-interface/table.ts";
import { copyOfRow } from "../../records/change.ts";
import type { StreamRecord } from "../../records/record.ts";
import type { OrderReader } from "./order.ts";
import type { Ranking, TopGroup } from "./ranking.ts";
import type { Touched } from "./rerank.ts";
import { haveOtherLeads, indexFor, type Listed, LONGEST_LIST } from "./short-lists.ts";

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
      const detached = record.detached();
      next.splice(index, 0, {
        lead,
        order,
        arrival,
        row: detached === record ? copyOfRow(record) : detached,
      });
      touched.list = next;
      state.candidates = next.length;
    }
    state.lastLead = (next ?? list)[n - 1]?.lead ?? Number.NaN;
  }

  /** Sends the places that the step has changed. */
  settle(group: string, state: TopGroup, list: Listed[]): void {
    const { ranking, out } = this;
    const old = state.shown === 0 ? NONE : this.listOf(group);
    this.keep(group, state, list);
    for (let index = 0; index < list.length; index++) {
      const [before, after] = [old[index], list[index] as Listed];
      if (before?.arrival === after.arrival) continue;
      const key = `${group}${index + 1}]`;
      const [from, to] = [
        before ? ranking.rowOf(key, before.row, index + 1) : null,
        ranking.rowOf(key, after.row, index + 1),
      ];
      if (before !== undefined && this.leadsShow && haveOtherLeads(before, after))
        out.sendChanged(key, from, to);
      else out.send(key, from, to);
    }
  }

  /** After an edit has lowered n. */
  shorten(group: string, state: TopGroup): void {
    this.keep(group, state, this.listOf(group).slice(0, this.node.n));
  }

  private listOf(group: string): readonly Listed[] {
    return this.ranking.lists.get(group) ?? NONE;
  }

  private keep(group: string, state: TopGroup, list: Listed[]): void {
    this.ranking.lists.put(group, list);
    state.candidates = state.shown = state.lastRank = list.length;
  }
}

import { GROUP_RECORDS } from "../../decoding/group.ts";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import { FEWEST_PREFETCHED_KEYS } from "../../state/int-map.ts";
import type { KeyedStore } from "../../state/keyed-store.ts";
import type { GroupNames } from "./group-names.ts";
import type { OrderReader } from "./order.ts";
import type { TopGroup } from "./ranking.ts";
import type { Listed } from "./short-lists.ts";

/** Reads the groups of several records ahead, a step at a time, so that their waits for memory overlap. */
export class TopPrefetcher {
  /** Keeps the compiler from leaving out the reads. */
  sumOfReads = 0;
  private readonly nameCodes = new Int32Array(GROUP_RECORDS);
  private readonly foundGroups: (TopGroup | undefined)[] = [];
  private readonly foundLists: (Listed[] | undefined)[] = [];
  private readonly places: Listed[] = [];

  constructor(
    private readonly names: GroupNames,
    private readonly order: OrderReader,
    private readonly groups: KeyedStore<TopGroup>,
    private readonly lists: KeyedStore<Listed[]>,
  ) {}

  readonly fetch = (codes: Int32Array, records: ScannedGroup): void => {
    const { groups, foundGroups, nameCodes } = this;
    if (groups.size < FEWEST_PREFETCHED_KEYS) return;
    const count = records.count;
    let sum = this.names.guess(codes, count);
    nameCodes.set(codes);
    sum += groups.guess(codes, count, foundGroups);
    for (let at = 0; at < count; at++) {
      const group = foundGroups[at];
      if (group !== undefined) sum += group.candidates + Number(group.last === "");
    }
    for (let at = 0; at < count; at++) {
      const group = foundGroups[at];
      if (group !== undefined) sum += group.touchedAt + group.lastLead;
    }
    this.sumOfReads = sum + this.fetchLists(this.keepEntering(records));
  };

  /** Keeps the codes of the records that may enter their group's list, and gives how many those are. */
  private keepEntering(records: ScannedGroup): number {
    const { order, foundGroups, nameCodes } = this;
    const slot = order.leadField?.slot;
    if (slot === undefined || this.lists.size === 0) return 0;
    let entering = 0;
    for (let at = 0; at < records.count; at++) {
      const group = foundGroups[at];
      if (
        group !== undefined &&
        !(order.leadOf(records.numberIn(records.resultAt(at, slot))) > group.lastLead)
      )
        nameCodes[entering++] = nameCodes[at] as number;
    }
    return entering;
  }

  private fetchLists(count: number): number {
    const { foundLists, places } = this;
    let sum = this.lists.guess(this.nameCodes, count, foundLists);
    for (let at = 0; at < count; at++) sum += foundLists[at]?.length ?? 0;
    let placeCount = 0;
    for (let at = 0; at < count; at++) {
      const list = foundLists[at];
      for (let index = 0; list !== undefined && index < list.length; index++)
        places[placeCount++] = list[index] as Listed;
    }
    for (let at = 0; at < placeCount; at++) sum += (places[at] as Listed).arrival;
    for (let at = 0; at < placeCount; at++) {
      const { lead, row } = places[at] as Listed;
      sum += lead + row.timestamp;
    }
    for (let at = 0; at < placeCount; at++) {
      sum += (places[at] as Listed).row.sizeBytes;
    }
    return sum;
  }
}

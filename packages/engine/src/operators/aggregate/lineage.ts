import { groupKeyValue, type PlanNodeOf } from "@casement/topology";
import type { Ending, Lineage, LineageContext } from "../../operator-interface/lineage.ts";
import { keyFromValue, keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { entryOf, Members, noMembers } from "../common/lineage/members.ts";
import { rowAt, wholeGroup } from "../common/lineage/parts.ts";
import { TableGroups } from "../common/lineage/table-groups.ts";

type GroupReader = (record: StreamRecord) => string | null;

const UNCHANGED: Ending = {
  reason: "held",
  message: "It is counted in its group, and has not changed that row.",
};

/** A row comes from all events of its group since that was last forgotten, or from the group's present rows. */
export function aggregateLineage(node: PlanNodeOf<"aggregate">, context: LineageContext): Lineage {
  const fields = node.groupFields?.map(({ value }) => context.compile.value(value));
  const keyOf = context.compile.key(node.groupBy);
  const groupOf: GroupReader = (record) =>
    keyText(fields ? keyFromValue(groupKeyValue(fields.map((read) => read(record)))) : keyOf(record));
  return node.over === "table" ? overTable(groupOf, context) : overEvents(node, groupOf, context);
}

function overEvents(node: PlanNodeOf<"aggregate">, groupOf: GroupReader, context: LineageContext): Lineage {
  const groups = context.memory<Members>("groups");
  const membersOf = (group: string) => entryOf(groups, group, () => new Members(context.room));
  const rows = context.operator.tables?.rows?.("out");
  for (const group of context.restoredGroups)
    membersOf(group).isShort = !!rows && rowAt(rows, group) !== null;
  const isEmptyAtFirst = (group: string) => node.keepEmpty && context.rangeOf(group) !== undefined;
  return {
    // Not before, as the operator may first forget the group.
    arrived(record, isDropped) {
      const group = isDropped || !context.mayFollow(record.timestamp) ? null : groupOf(record);
      if (group !== null && context.follows(group, record.timestamp))
        membersOf(group).add(context.keep(), undefined);
    },
    forgot({ key }) {
      groups.get(key as string)?.removeWhere(() => true);
      groups.delete(key as string);
    },
    makeupOf({ record }) {
      const group = record.key as string;
      const members = groups.get(group);
      const [list, isShort] = [members?.snapshot() ?? noMembers, members?.isShort ?? !isEmptyAtFirst(group)];
      return () => ({ needs: [wholeGroup(group)], parts: list().map(({ input }) => ({ input })), isShort });
    },
    whyNot: () => UNCHANGED,
    near: { groupOf, slackMs: 0 },
  };
}

function overTable(groupOf: GroupReader, context: LineageContext): Lineage {
  const groups = new TableGroups(context, groupOf, () => undefined);
  return {
    change: (change) => groups.change(change),
    gave: ({ record }) => groups.gave(record.key as string),
    makeupOf({ record, change }) {
      const group = record.key as string;
      const [list, leavers] = [groups.snapshot(group), change === null ? [] : groups.leavers(group)];
      return () => ({
        needs: [wholeGroup(group)],
        parts: [...list().map(({ input }) => ({ input })), ...leavers],
        isShort: false,
      });
    },
    whyNot: () => UNCHANGED,
  };
}

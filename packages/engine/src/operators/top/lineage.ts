import { type Json, jsonEqual, type PlanNodeOf } from "@casement/topology";
import type { KeptInput, Lineage, LineageContext, Output, Part } from "../../operator-interface/lineage.ts";
import type { StreamRecord } from "../../records/record.ts";
import { escapeText } from "../../state/composite-key.ts";
import { copyOfFields, setNamed } from "../common/dotted-names.ts";
import { entryOf } from "../common/lineage/members.ts";
import { rowAt, wholeGroup } from "../common/lineage/parts.ts";
import { TableGroups } from "../common/lineage/table-groups.ts";
import { groupName } from "./group-names.ts";
import { OrderReader } from "./order.ts";

interface Candidate {
  input: KeptInput;
  order: string;
}

const HIGHER = "It ranks higher.";

/** A result's key is its group followed by its place and "]". */
const groupIn = (key: string) => key.slice(0, key.lastIndexOf(",") + 1);

/** A place comes from the record or row that has it, and from those that rank higher. */
export function topLineage(node: PlanNodeOf<"top">, context: LineageContext): Lineage {
  const groupBy = node.groupBy ? context.compile.value(node.groupBy) : () => "all";
  const groupOf = (record: StreamRecord) => {
    const group = groupBy(record);
    return group === null ? null : groupName(group);
  };
  const order = new OrderReader(node, context.compile);
  const orderOf = (record: StreamRecord) => order.read(record).text();

  function withoutRank(value: Json): Json {
    if (node.rankAs === null) return value;
    const fields = copyOfFields(value);
    setNamed(fields, node.rankAs, null, node.ignoreCase);
    return fields;
  }

  function partsOf({ record }: Output, ranked: readonly Candidate[]): Part[] {
    const key = record.key as string;
    const place = Number.parseInt(key.slice(groupIn(key).length), 10);
    const higher = ranked.slice(0, place).map(({ input }) => ({ input, note: HIGHER }));
    if (record.isTombstone) return higher;
    // Going forward, only some candidates are known, so it may stand before its place.
    const shown = withoutRank(record.value);
    const index = higher.findLastIndex(({ input }) => jsonEqual(withoutRank(input.record.value), shown));
    const own = higher[index];
    return own === undefined ? [] : [{ input: own.input }, ...higher.slice(0, index)];
  }

  const whyNot: Lineage["whyNot"] = () => ({
    reason: "no-output",
    message: `It has not been among the first ${node.n} of its group.`,
  });

  if (node.over === "table") {
    const groups = new TableGroups(
      context,
      groupOf,
      (row) => `${orderOf(row)}\0${escapeText(row.key as string)}`,
    );
    return {
      change: (change) => groups.change(change),
      gave: ({ record }) => groups.gave(groupIn(record.key as string)),
      makeupOf(output) {
        const group = groupIn(output.record.key as string);
        const [list, leavers] = [groups.snapshot(group), output.change === null ? [] : groups.leavers(group)];
        const sinkers = output.change === null ? [] : groups.sinkers(group, output.change.timestamp);
        return () => {
          const ranked = list().map(({ input, extra }) => ({ input, order: extra }));
          ranked.sort((a, b) => (a.order < b.order ? -1 : 1));
          const parts = partsOf(output, ranked);
          const others = sinkers.filter((input) => !parts.some((part) => part.input === input));
          return {
            needs: [wholeGroup(group)],
            parts: [
              ...parts,
              ...leavers,
              ...others.map((input) => ({ input, note: "It moved a row down." })),
            ],
            isShort: false,
          };
        };
      },
      whyNot,
    };
  }

  const groups = context.memory<{ ranked: readonly Candidate[]; isShort: boolean }>("groups");
  const rows = context.operator.tables?.rows?.("out");
  for (const group of context.restoredGroups)
    groups.set(group, { ranked: [], isShort: !!rows && rowAt(rows, `${group}1]`) !== null });
  return {
    arrived(record, isDropped) {
      const name = isDropped || !context.mayFollow(record.timestamp) ? null : groupOf(record);
      if (name === null || !context.follows(name, record.timestamp)) return;
      const group = entryOf(groups, name, () => ({ ranked: [], isShort: false }));
      const order = orderOf(record);
      const fits = (ranked: readonly Candidate[], index: number, own: string) =>
        index < node.n || (node.ties && own === ranked[node.n - 1]?.order);
      const index = group.ranked.findLastIndex((other) => other.order <= order) + 1;
      const input = fits(group.ranked, index, order) ? context.keep() : null;
      if (input === null) return;
      const ranked = group.ranked.toSpliced(index, 0, { input, order });
      group.ranked = ranked.filter((candidate, at) => fits(ranked, at, candidate.order));
    },
    forgot: ({ key }) => void groups.delete(groupIn(key as string)),
    makeupOf(output) {
      const group = groupIn(output.record.key as string);
      const { ranked = [], isShort = true } = groups.get(group) ?? {};
      return () => ({ needs: [wholeGroup(group)], parts: partsOf(output, ranked), isShort });
    },
    whyNot,
    near: { groupOf, slackMs: 0 },
  };
}

import type { MissingFromJoinAnswer, UnmatchedRecord } from "@casement/engine";
import { kafkaName } from "@casement/kafka-streams";
import type { JoinPlan, Json } from "@casement/topology";
import { fatesOfRow, parseJson } from "@casement/topology";
import { plural } from "../../../platform/counts.ts";
import { InputError } from "../../../platform/errors.ts";
import { type Answer, type Context, described, type Query } from "./context.ts";
import { findRow } from "./table-answers.ts";
import { tableInto } from "./tables.ts";

export const ROWS_ALONE_SHOWN = 200;
/** Each task gives one entry. */
const MOST_TASKS = 10_000;

interface Meeting {
  joinKey: string | null;
  met: number;
  metAll: boolean;
  partnerKey: string | null;
  partner: Json;
}

export async function answerTwoTables(
  { search }: Query<"join">,
  { node, view, pages }: Context,
): Answer<"join"> {
  const page = await pages.read(
    { listing: "alone", node: kafkaName(node.id) },
    { search, limit: ROWS_ALONE_SHOWN },
  );
  const unmatched = page.entries.map((entry): UnmatchedRecord => {
    const row = described<Pick<UnmatchedRecord, "why" | "value">>(entry);
    return { ...row, key: entry.key, timestamp: -1, side: "left", waitsUntil: null, nearest: null };
  });
  const reports = view.reportsOf(node);
  const [seen = 0, held = 0] = [0, 1].map((side) => reports.total((task) => task.sides?.[side]));
  const alone = reports.total((task) => task.alone);
  const matched = Math.max(0, seen - alone);
  const nothingWaits = { waiting: 0, waitingSample: [] };
  const matchRate = seen === 0 ? null : matched / seen;
  return {
    with: "two-tables",
    clock: null,
    pairs: reports.total((task) => task.pairs),
    left: { ...nothingWaits, seen, matched, unmatched: alone, remembered: seen, matchRate },
    right: { ...nothingWaits, seen: held, matched: 0, unmatched: 0, remembered: held, matchRate: null },
    unmatched,
    // A row that has no join key is counted, but not kept.
    trimmed: page.hasMore || page.partial || (!search && unmatched.length < alone),
  };
}

export async function answerMissingFromJoin(
  { key, side = "left" }: Query<"missingFromJoin">,
  { view, pages }: Context,
  node: JoinPlan,
): Answer<"missingFromJoin"> {
  const input = node.with === "two-tables" ? tableInto(view.plan, node, side) : null;
  if (input === null)
    throw new InputError("On Kafka Streams, only a join of two tables can tell why a key has no partner.");
  const row = await findRow(pages, input, key);
  const answer = (why: MissingFromJoinAnswer["why"], message: string, partner: Json = null) => {
    return { why, message, nearestKey: null, value: row ? parseJson(row.json) : null, partner };
  };
  if (row === undefined)
    return answer("no-row", `The ${side} table has no row with the key ${JSON.stringify(key)}.`);

  const listing = { listing: "meeting", node: kafkaName(node.id), row, side } as const;
  const meetings = (await pages.read(listing, { limit: MOST_TASKS })).entries.map(described<Meeting>);
  const { joinKey, met, metAll, partnerKey, partner } = meetings.reduce((most, each) =>
    each.met > most.met ? each : most,
  );
  const other = side === "left" ? "right" : "left";
  const { paired, alone: fate } = fatesOfRow(node, side);
  const quoted = JSON.stringify(joinKey);
  if (joinKey === null) return answer("no-key", `Its ${side}Key gives null, which matches nothing. ${fate}`);
  if (met === 0)
    return answer("key-not-seen", `The ${other} side holds nothing with the key ${quoted}. ${fate}`);
  if (partnerKey !== null) return answer("has-partner", paired(partnerKey), partner);
  const rows = plural(met, `${other} row`);
  if (!metAll)
    return answer("where", `Only the first ${rows} of its key were tried, and none passes where.`, partner);
  const all = met === 1 ? `the one ${other} row` : `all ${rows}`;
  return answer("where", `It fails where with ${all} of the key ${quoted}. ${fate}`, partner);
}

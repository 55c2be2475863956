import { type Finding, fatesOfRow, findRowsLeftOut, type JoinPlan } from "@casement/topology";
import type { JoinAnswer, MissingFromJoinAnswer, UnmatchedRecord } from "../../../api/join-inspection.ts";
import { searchFor } from "../../common/select.ts";
import { figure } from "../../common/wording.ts";
import { answerOf, noPartner, otherSide } from "../explain.ts";
import type { SideName } from "../tally.ts";
import { exampleKey } from "../watch.ts";
import type { Tables } from "./matching.ts";

const ROWS_SHOWN = 200;
/** A query holds the deployment up, so it looks at no more rows than these. */
const MOST_EXAMINED = 50_000;

export function describeTables(tables: Tables, pairs: number, search: string | undefined): JoinAnswer {
  const { left, right, alone } = tables;
  const matches = searchFor(search);
  const keys = new Set(search && alone.get(search) ? [search] : []);
  let examined = 0;
  for (const [key] of alone.scan()) {
    if (keys.size >= ROWS_SHOWN || examined >= MOST_EXAMINED) break;
    examined++;
    if (matches(key)) keys.add(key);
  }
  const unmatched = [...keys].flatMap((key): UnmatchedRecord[] => {
    const row = left.rows.get(key);
    // In the middle of a step, a row may be gone that is still listed.
    if (row === null) return [];
    const why = row.key === null ? "no-key" : right.rows.keys.has(row.key) ? "where" : "key-not-seen";
    return [{ ...row.toPlain(), key, side: "left", waitsUntil: null, why, nearest: null }];
  });
  const [seen, held] = [left.rows.size, right.rows.size];
  const matched = Math.max(0, seen - alone.size);
  const nothingWaits = { waiting: 0, waitingSample: [] };
  const matchRate = seen === 0 ? null : matched / seen;
  return {
    with: "two-tables",
    clock: null,
    pairs,
    left: { ...nothingWaits, seen, matched, unmatched: alone.size, remembered: seen, matchRate },
    right: { ...nothingWaits, seen: held, matched: 0, unmatched: 0, remembered: held, matchRate: null },
    unmatched,
    trimmed: examined < alone.size,
  };
}

export function explainRow(
  node: JoinPlan,
  tables: Tables,
  key: string,
  side: SideName,
): MissingFromJoinAnswer {
  const [own, other] = [tables[side], tables[otherSide(side)]];
  const row = own.rows.get(key);
  if (row === null)
    return answerOf("no-row", `The ${side} table has no row with the key ${JSON.stringify(key)}.`);
  const fates = fatesOfRow(node, side);
  const alone = (answer: MissingFromJoinAnswer) => ({
    ...answer,
    message: `${answer.message} ${fates.alone}`,
    value: row.value,
  });
  if (row.key === null) return alone(answerOf("no-key", `Its ${side}Key gives null, which matches nothing.`));

  let [met, partner] = [0, null as MissingFromJoinAnswer["partner"]];
  for (const [partnerKey, candidate] of other.rows.under(row.key)) {
    if (side === "left" ? tables.arePartners(row, candidate) : tables.arePartners(candidate, row)) {
      const message = fates.paired(partnerKey);
      return { ...answerOf("has-partner", message), value: row.value, partner: candidate.value };
    }
    partner ??= candidate.value;
    if (++met < MOST_EXAMINED) continue;
    const message = `Only the first ${figure(met)} ${other.name} rows of its key were tried, and none passes where.`;
    return { ...answerOf("where", message), value: row.value, partner };
  }
  if (met === 0) return alone(noPartner(row.key, side, other.rows.keys));
  const rows = met === 1 ? `the one ${other.name} row` : `all ${figure(met)} ${other.name} rows`;
  return alone({
    ...answerOf("where", `It fails where with ${rows} of the key ${JSON.stringify(row.key)}.`),
    partner,
  });
}

/** The left rows that an inner join leaves out at present. While it has no pair at all, another surprise says why. */
export function findLeftOut(node: JoinPlan, { alone }: Tables, pairs: number): Finding[] {
  if (node.kind !== "inner" || pairs === 0) return [];
  const [first] = alone.scan();
  return findRowsLeftOut(node, alone.size, exampleKey(first?.[0] ?? ""));
}

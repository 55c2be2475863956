import type { Expression } from "../../expressions/syntax/ast.ts";
import type { CounterLookup } from "../../problems/counters.ts";
import type { OptionChange } from "../../problems/fix.ts";
import { countOfRecords, type Finding } from "../../problems/surprise.ts";
import { quote } from "../../values/suggest.ts";
import { describeDuration, formatDuration, roundDurationUp } from "../../values/time/duration.ts";
import { filtersLeft, type JoinSettings } from "./settings.ts";

/** In a stream that goes on, the first few records may all be waiting for their partners. */
const RECORDS_BEFORE_A_WARNING = 100;

/** JoinWatch.java has the same. */
export const joinCounters = {
  /** Above 0 once there was a pair. */
  paired: "join paired",
  /** Until then: the keyed records of each side, with the first key. */
  left: "join left",
  right: "join right",
  /** Its example is two keys, left and right, that `foldKey` makes the same. */
  alike: "join alike",
  /** Pairs that failed `where`, until there was one that didn't. */
  refused: "join refused",
  /** Keyed records that an inner table join left out, with the first key. */
  missed: "join missed",
  /** Left rows that have no partner when the input of a run ends. Only the Java counts them. */
  alone: "join alone",
  /** Late records, with the highest grace that one needed. */
  late: (graceMs: number) => `join late ${graceMs}`,
  /** Left records older than an asOf join's history, with the longest history that one needed. */
  tooOld: (historyMs: number) => `join too old ${historyMs}`,
  /** Right values that came after a later left record had been joined, with the highest grace that one needed. */
  overtaken: (graceMs: number) => `join overtaken ${graceMs}`,
};

/** Without what people overlook in a key: letter case, spaces around it, and zeros in front of it. */
export function foldKey(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/^0+(?=\d+$)/, "");
}

export function joinFindings(node: JoinSettings, counters: CounterLookup, inputEnded: boolean): Finding[] {
  const matches =
    findNoMatch(node, counters, inputEnded) ??
    findMisses(node, counters) ??
    findRowsLeftOut(node, counters(joinCounters.alone).count)[0];
  const timing = [findDisorder, findTooOld, findOvertaken].map((find) => find(node, counters));
  return [matches, ...timing].filter((finding) => finding !== undefined);
}

function findNoMatch(node: JoinSettings, counters: CounterLookup, inputEnded: boolean): Finding | undefined {
  const [left, right] = [counters(joinCounters.left), counters(joinCounters.right)];
  if (counters(joinCounters.paired).count > 0 || left.count === 0 || right.count === 0) return undefined;
  const alike = counters(joinCounters.alike).example as { left: string; right: string } | null;
  const keys = alike ?? { left: String(left.example), right: String(right.example) };
  const isMisspelt = alike !== null && keys.left !== keys.right;
  if (!inputEnded && !isMisspelt && left.count < RECORDS_BEFORE_A_WARNING) return undefined;

  const fact =
    left.count === 1
      ? "The only left record has not matched:"
      : `None of ${left.count.toLocaleString("en-US")} left records matched:`;
  const finding = (advice: string, fix?: Finding["fix"]): Finding => {
    const message = `${fact} ${advice}`;
    return { kind: "no-match", level: "warning", field: "leftKey", count: left.count, message, fix };
  };
  const refused = counters(joinCounters.refused).count;
  if (refused > 0) {
    const pairs = refused === 1 ? "the only pair" : `all ${refused.toLocaleString("en-US")} pairs`;
    return { ...finding(`keys met, but where turned down ${pairs}. Check that condition.`), field: "where" };
  }
  if (keys.left === keys.right) {
    const both = `both sides had the key ${quote(keys.left)}`;
    if (node.with === "stream")
      return finding(`${both}, but too far apart in time. Widen the join's bounds.`);
    if (node.with === "table-as-of")
      return finding(
        `${both}, but no right value was in force at the left record's time. Check each side's time.`,
      );
    if (node.with === "stream-forever" || node.with === "two-tables")
      return finding(`${both}, but never at the same time.`);
    const early = `${both}, but the table had no row for it when the left record came.`;
    if (node.loadFirst) return finding(early);
    const changes = [{ field: "loadFirst", value: true }];
    return finding(`${early} Set loadFirst.`, { label: "Load the table first", changes });
  }
  const shown = `the left has keys like ${quote(keys.left)}, the right like ${quote(keys.right)}.`;
  if (!isMisspelt) return finding(`${shown} Check the key of each side.`);

  const functions = keyFunctions(keys.left, keys.right);
  const wrap = (text: string) => functions.reduceRight((inner, name) => `${name}(${inner})`, text);
  // Only `number` takes a key that is a number already. `$key` is always text.
  const change = (field: string, key: Expression | null): OptionChange => {
    const text = key === null ? "$key" : key.text;
    return { field, value: wrap(text), was: key?.text ?? null };
  };
  const label = `Use ${wrap("…")} on both keys`;
  const changes = [change("leftKey", node.leftKey), change("rightKey", node.rightKey)];
  return finding(`${shown} ${label}.`, { label, changes });
}

/** The functions, outermost first, that make two keys the same which `foldKey` makes the same. */
function keyFunctions(left: string, right: string): string[] {
  if (left.trim().toLowerCase() !== right.trim().toLowerCase() || /^\d+$/.test(left.trim()))
    return ["number"];
  return [
    ...(left.trim() === right.trim() ? [] : ["lower"]),
    ...(left.toLowerCase() === right.toLowerCase() ? [] : ["trim"]),
  ];
}

/** For a join of two tables that has some pairs. `count` of its left rows have no partner now, and `key` is one of them. */
export function findRowsLeftOut({ kind }: JoinSettings, count: number, key?: string): Finding[] {
  if (kind !== "inner" || count === 0) return [];
  const [rows, them] = count === 1 ? ["left row has", "it"] : ["left rows have", "them"];
  return [
    {
      kind: "table-miss",
      level: "warning",
      field: "leftKey",
      count,
      ...(key !== undefined && { example: JSON.stringify(key) }),
      message: `${count.toLocaleString("en-US")} ${rows} no partner, so the inner join leaves ${them} out. A left join keeps ${them}.`,
      fix: { label: "Make it a left join", changes: [{ field: "kind", value: "left" }] },
    },
  ];
}

function findMisses(node: JoinSettings, counters: CounterLookup): Finding | undefined {
  const { count, example } = counters(joinCounters.missed);
  if (node.with === "stream" || node.kind !== "inner" || count === 0) return undefined;
  const them = count === 1 ? "it" : "them";
  return {
    kind: "table-miss",
    level: "warning",
    field: "leftKey",
    count,
    example: quote(String(example)),
    message: `The table had no row ${node.where ? "that passed where " : ""}for the key of ${countOfRecords(count)}, so the inner join left ${them} out. A left join keeps ${them}.`,
    fix: { label: "Make it a left join", changes: [{ field: "kind", value: "left" }] },
  };
}

function findDisorder(node: JoinSettings, counters: CounterLookup): Finding | undefined {
  if (node.with !== "stream") return undefined;
  const { count, example } = counters(joinCounters.late(node.graceMs));
  if (count === 0) return undefined;
  const graceMs = roundDurationUp(Number(example));
  const grace = describeDuration(graceMs);
  const [were, their, them] = count === 1 ? ["was", "its", "it"] : ["were", "their", "them"];
  return {
    kind: "out-of-order",
    level: "warning",
    field: "grace",
    count,
    message:
      `${countOfRecords(count)} ${were} late, and ${their} partners may have been forgotten: the input is out of ` +
      `order by more than the grace. A grace of ${grace} would keep ${them}.`,
    fix: {
      label: `Set the grace to ${grace}`,
      changes: [{ field: "grace", value: formatDuration(graceMs) }],
    },
  };
}

function findTooOld(node: JoinSettings, counters: CounterLookup): Finding | undefined {
  if (node.with !== "table-as-of") return undefined;
  const { count, example } = counters(joinCounters.tooOld(node.historyMs));
  if (count === 0) return undefined;
  const historyMs = roundDurationUp(Number(example));
  const history = describeDuration(historyMs);
  const [were, them] = count === 1 ? ["was", "it"] : ["were", "them"];
  return {
    kind: "out-of-order",
    level: "warning",
    field: "history",
    count,
    message: `${countOfRecords(count)} on the left ${were} older than the history, and dropped as late. A history of ${history} would keep ${them}.`,
    fix: {
      label: `Set the history to ${history}`,
      changes: [{ field: "history", value: formatDuration(historyMs) }],
    },
  };
}

function findOvertaken(node: JoinSettings, counters: CounterLookup): Finding | undefined {
  if (node.with !== "table-as-of") return undefined;
  const { count, example } = counters(joinCounters.overtaken(node.graceMs));
  if (count === 0) return undefined;
  const graceMs = roundDurationUp(Number(example));
  const grace = describeDuration(graceMs);
  const fields = graceMs > node.historyMs ? ["grace", "history"] : ["grace"];
  return {
    kind: "out-of-order",
    level: "warning",
    field: "grace",
    count,
    message:
      `${countOfRecords(count)} on the right came after later left records had been joined, so those may have ` +
      `got an outdated value. With a grace of ${grace} they would have waited.`,
    fix: {
      label: `Set the grace to ${grace}`,
      changes: fields.map((field) => ({ field, value: formatDuration(graceMs) })),
    },
  };
}

/** What a join of two tables does with a row of one side that has a partner, and with one that has none. */
export function fatesOfRow({ kind }: JoinSettings, side: "left" | "right") {
  const other = side === "left" ? "right" : "left";
  const partner = (key: string) => `the ${other} row ${JSON.stringify(key)}`;
  const leftOut = "So the join leaves it out.";
  if (!filtersLeft({ kind })) {
    const isKept = kind === "outer" || kind === side;
    return {
      paired: (key: string) => `It is in the result, joined to ${partner(key)}.`,
      alone: isKept ? `It is in the result with null for ${other}.` : leftOut,
    };
  }
  const [paired, alone] =
    side === "right"
      ? [
          `So the join ${kind === "semi" ? "keeps that row" : "leaves that row out"}.`,
          "So it changes no result.",
        ]
      : kind === "semi"
        ? ["So it is in the result.", leftOut]
        : [leftOut, "So it is in the result."];
  return { paired: (key: string) => `It has ${partner(key)} as a partner. ${paired}`, alone };
}

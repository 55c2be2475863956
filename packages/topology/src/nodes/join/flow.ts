import type { Clock, Flow } from "../../definitions/flow.ts";
import { type JoinSettings, rowKeyOfJoin } from "./settings.ts";

export function flowOfJoin(join: JoinSettings): Flow {
  const withoutKey = "will match nothing";
  const isStream = join.with === "stream" || join.with === "stream-forever";
  const table = isStream ? null : { loadFirst: "loadFirst" in join && join.loadFirst };
  return {
    keyedInputs: [
      { port: "left", field: "leftKey", key: join.leftKey, withoutKey, table: null },
      { port: "right", field: "rightKey", key: join.rightKey, withoutKey, table },
    ],
    resultKey: { from: join.with === "two-tables" ? "record" : "group" },
    clock: clockOfJoin(join),
    passThrough: null,
    aggregates: null,
    makesRowKeys: rowKeyOfJoin(join) === "both",
  };
}

function clockOfJoin(join: JoinSettings): Clock | null {
  if (join.with === "table-as-of") {
    const { graceMs, historyMs } = join;
    // What is late goes by the history alone.
    const late = { after: "span", spanMs: historyMs - graceMs, graceMs } as const;
    return { late, delayMs: graceMs, emitsUpdates: false };
  }
  if (join.with !== "stream") return null;
  const { graceMs, beforeMs, afterMs } = join;
  const spanMs = Math.max(beforeMs, afterMs);
  const waitsMs = join.kind === "outer" ? spanMs : join.kind === "left" ? afterMs : 0;
  return { late: { after: "span", spanMs, graceMs }, delayMs: graceMs + waitsMs, emitsUpdates: false };
}

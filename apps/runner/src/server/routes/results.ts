import type { PlainRecord } from "@casement/engine";
import {
  compilePattern,
  isJsonObject,
  isTimeZone,
  type Json,
  stringifyJson,
  zoneNamed,
} from "@casement/topology";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { CsvTable, maxColumns } from "../../connectors/file/csv-table.ts";
import { csvLine } from "../../connectors/file/csv-writer.ts";
import { Refusal } from "../../store/refusal.ts";
import type { Runner } from "../runner.ts";
import { asDownload, findDeployment, sendJson } from "./replies.ts";

type NodeRoute = { Params: { id: string; node: string } };

const time = z.union(
  [z.string().regex(/^\d+$/).transform(Number), z.iso.datetime({ offset: true }).transform(Date.parse)],
  {
    error: "Give epoch milliseconds, or a time such as 2024-05-01T12:00:00Z",
  },
);
const count = z.coerce.number().int().min(0);

const windowsQuery = z.strictObject({
  key: z.string().optional(),
  search: z.string().optional(),
  from: time.optional(),
  to: time.optional(),
  sort: z.enum(["activity", "recent", "key"]).optional(),
  offset: count.optional(),
  limit: count.min(1).max(1000).optional(),
  maxPerRow: count.min(1).max(5000).optional(),
});

const ALL_ROWS = 2 ** 31;

const tableQuery = z.strictObject({
  format: z.enum(["jsonl", "csv"]).default("jsonl"),
  zone: z.string().refine(isTimeZone, "Give a time zone, such as UTC or Europe/Berlin").optional(),
});

export function resultRoutes(app: FastifyInstance, runner: Runner): void {
  app.get<NodeRoute>("/api/v1/deployments/:id/windows/:node", async ({ params, query }, reply) => {
    const timeline = {
      type: "timeline",
      node: params.node,
      ...windowsQuery.parse({ ...(query as object) }),
    } as const;
    return sendJson(reply, await findDeployment(runner, params.id).inspect(timeline));
  });

  app.get<NodeRoute>("/api/v1/deployments/:id/tables/:node", async ({ params, query }, reply) => {
    const { format, zone } = tableQuery.parse({ ...(query as object) });
    const deployment = findDeployment(runner, params.id);
    const { rows } = await deployment.inspect({
      type: "rows",
      node: params.node,
      offset: 0,
      limit: ALL_ROWS,
    });
    const [type, text] =
      format === "csv" ? ["text/csv", csvText(rows, zone)] : ["application/jsonl", jsonLines(rows)];
    return asDownload(reply, `${params.node}.${format}`).type(`${type}; charset=utf-8`).send(text);
  });
}

function jsonLines(rows: PlainRecord[]): string {
  return rows.map((row) => `${stringifyJson(row)}\n`).join("");
}

/** `$key` and `$time` come first, under the names that expressions give them. */
function csvText(rows: PlainRecord[], zone: string | undefined): string {
  const table = new CsvTable(",", ["$key", "$time"]);
  for (const { key, timestamp, value } of rows) {
    const row = { ...(isJsonObject(value) ? value : { value }), $key: key, $time: timestamp };
    if (table.add(zone === undefined ? row : withDates(row, zone))) continue;
    throw new Refusal(
      "BAD_REQUEST",
      `These rows have over ${maxColumns} fields. Download them as JSON Lines.`,
    );
  }
  // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
  return `\uFEFF${csvLine(table.columns)}${table.takeRows()}`;
}

const timeFields = new Set(["$time", "windowStart", "windowEnd"]);
const spreadsheetDate = compilePattern("yyyy-MM-dd HH:mm:ss.SSS");
const YEAR_10000 = Date.UTC(10_000, 0);

/** Writes times as the app shows them, since a spreadsheet shows epoch milliseconds as 1.44E+12. */
function withDates(fields: Record<string, Json>, zone: string): Record<string, Json> {
  const dated = Object.entries(fields).map(([name, value]) => {
    if ((name === "left" || name === "right") && isJsonObject(value)) return [name, withDates(value, zone)];
    if (!timeFields.has(name) || typeof value !== "number" || value < 0 || value >= YEAR_10000)
      return [name, value];
    return [name, spreadsheetDate.format(Math.floor(value), zoneNamed(zone)).replace(/\.000$/, "")];
  });
  return Object.fromEntries(dated);
}

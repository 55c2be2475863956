import { downloadStem, isTimeZone } from "@casement/topology";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { tableDownload } from "../jobs/table-download.ts";
import { presentRowsFile } from "../present-rows.ts";
import type { Runner } from "../runner.ts";
import { count, time } from "./query-values.ts";
import { asDownload, findDeployment, sendJson, sendJsonText } from "./replies.ts";

type NodeRoute = { Params: { id: string; node: string } };

export const windowsQuery = z.strictObject({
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
/** Small enough that neither the deployment nor the server is held up by a page. */
const PAGE_BYTES = 2 ** 19;

export const tableQuery = z.strictObject({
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
    const answer = await findDeployment(runner, params.id).inspectAsText(timeline);
    return sendJsonText(reply, answer);
  });

  app.get<NodeRoute>("/api/v1/deployments/:id/logs/:node", async ({ params }, reply) => {
    const asked = { type: "script", node: params.node, limit: 1 } as const;
    const { logs, trimmed } = await findDeployment(runner, params.id).inspect(asked);
    return sendJson(reply, { logs, trimmed });
  });

  app.get<NodeRoute>("/api/v1/deployments/:id/tables/:node", async ({ params, query }, reply) => {
    const { format, zone } = tableQuery.parse({ ...(query as object) });
    const deployment = findDeployment(runner, params.id);
    const type = format === "csv" ? "text/csv" : "application/jsonl";
    const stem = downloadStem(runner.store.topologies.summary(deployment.id), params.node);
    const send = (name: string, count: number, total: number, content: unknown) =>
      asDownload(reply, `${name}.${format}`)
        .headers({ "casement-rows": count, "casement-rows-total": total })
        .type(`${type}; charset=utf-8`)
        .send(content);

    const rowsQuery = { type: "rows", node: params.node } as const;
    if ((await deployment.inspect({ ...rowsQuery, limit: 0 })).isTable) {
      const readPage = async (after: string | undefined) =>
        (await deployment.inspect({ ...rowsQuery, after, maxBytes: PAGE_BYTES })).rows;
      const { content, count } = await presentRowsFile(readPage, format, zone);
      return send(stem, count, count, content);
    }

    const answer = await deployment.inspectAsText({
      type: "rows",
      node: params.node,
      offset: 0,
      limit: ALL_ROWS,
    });
    const { text, count, total, trimmed } = await runner.workers.runIfLarge(answer.length, tableDownload, {
      answer,
      format,
      zone,
    });
    // The name stays with the file, so whoever opens it later also learns that rows are missing.
    const part = trimmed ? `.latest-${count}-of-${total}` : "";
    return send(stem + part, count, total, text);
  });
}

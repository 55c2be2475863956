import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { auditActions } from "../../control/store/audit-actions.ts";
import type { AuditPage } from "../../control/store/audit-log.ts";
import type { Runner } from "../runner.ts";
import { count, time } from "./query-values.ts";

const families = auditActions.map((action) => action.replace(/\..*/, ""));
const text = z.string().max(1000).optional();

export const auditQuery = z.strictObject({
  by: text,
  action: z.enum([...new Set([...families, ...auditActions])]).optional(),
  target: text,
  contains: text,
  from: time.optional(),
  to: time.optional(),
  before: count.optional(),
  limit: count.min(1).max(1000).default(100),
});

export function auditRoutes(app: FastifyInstance, { audit }: Runner): void {
  app.get(
    "/api/v1/audit",
    { config: { access: "editor" } },
    ({ query }): Promise<AuditPage> => audit.read(auditQuery.parse({ ...(query as object) })),
  );
}

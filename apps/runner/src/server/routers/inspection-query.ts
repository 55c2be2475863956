import type { InspectionQuery } from "@casement/engine";
import { combinations, type TileSpec, tileKinds, tileLimits } from "@casement/topology";
import { z } from "zod";

const text = z.string().max(100_000).optional();
const time = z.number().optional();
const count = z.int().min(0).optional();

const path = z.array(z.string().max(1000)).max(100);
const tileSpec: z.ZodType<TileSpec> = z.object({
  show: z.enum(tileKinds),
  isAutomatic: z.boolean(),
  value: path.nullable(),
  labelFields: z.array(z.string()),
  by: z.union([path, z.enum(["key", "text"])]).nullable(),
  time: path.nullable(),
  combine: z.enum(combinations).nullable(),
  natural: z.enum(combinations).nullable(),
  lowestFirst: z.boolean(),
  limit: z.int().min(1).max(tileLimits.entries),
  windows: z
    .object({
      start: z.string().nullable(),
      end: z.string().nullable(),
      sizeMs: z.number().nullable(),
      stepMs: z.number().nullable(),
      updates: z.boolean(),
      graceMs: z.number(),
    })
    .nullable(),
});

/** The fields that queries have between them. The engine refuses a type or a node that it doesn't know. */
const fields = z.looseObject({
  type: z.string().max(100),
  node: z.string().max(1000),
  key: text,
  prefix: text,
  after: text,
  search: text,
  port: text,
  side: z.enum(["left", "right"]).optional(),
  aggregate: text,
  from: time,
  to: time,
  start: time,
  end: time,
  offset: count,
  limit: count,
  maxPerRow: count,
  top: count,
});
const tileFields = fields.extend({ spec: tileSpec });

export const inspectionQuery = z.custom<InspectionQuery>().superRefine((query, context) => {
  const schema = query?.type === "tile" ? tileFields : fields;
  for (const { path, message } of schema.safeParse(query).error?.issues ?? []) {
    context.addIssue({ code: "custom", path, message });
  }
});

import { z } from "zod";

export const time = z.union(
  [z.string().regex(/^\d+$/).transform(Number), z.iso.datetime({ offset: true }).transform(Date.parse)],
  { error: "Give epoch milliseconds, or a time such as 2024-05-01T12:00:00Z" },
);

export const count = z.coerce.number().int().min(0);

/** With several tags, a topology must have them all. */
export const ownershipQuery = z.object({
  owner: z.string().optional(),
  tag: z.union([z.string().transform((tag) => [tag]), z.array(z.string())]).optional(),
});

// What the runner asks the tasks of a node, and what each replies. Inspector.java is the other end.

import type { Json } from "@casement/topology";
import { z } from "zod";

/** Something that each task of a node holds a share of. Nodes go by their names in Kafka. */
export type Listing = { node: string } & (
  | { listing: "groups" | "topEvents" | "alone" | "attempts" | "alerts" | "waiting" }
  /** `through` are the nodes without state behind it, upstream first. */
  | { listing: "rows"; through: { name: string; keepsKeys: boolean; namesSide?: boolean }[] }
  | { listing: "standing"; row: { key: string; json: string } }
  | { listing: "meeting"; row: { key: string; json: string }; side: "left" | "right" }
);

/** Entries are sorted by `by`, as values are in a top, and then by key as text. */
export interface Place {
  key: string;
  by: Json;
}

/** The conditions must all hold. */
export interface Selection {
  key?: string;
  prefix?: string;
  /** Text that the key contains, in any letter case, or with `searchesValues` the value's JSON. */
  search?: string;
  searchesValues?: boolean;
  /** Sorts by this field of the values. */
  path?: string[];
  descending?: boolean;
  after?: Place;
  limit: number;
  /** Goes on past the page, to count the entries that meet the conditions. */
  counts?: boolean;
  /** Each task ends its page once it has this much. */
  maxBytes?: number;
}

/** Asks each instance for the changes of a table's port. `since` is how many the runner has heard of, by process. */
export interface ChangesWanted {
  node: string;
  port: string;
  since: Record<string, number>;
}

export type Question = Listing & Selection & { keysOnly?: boolean; changes?: ChangesWanted };

const json = z.custom<Json>((value) => value !== undefined);

export const pageSchema = z.object({
  /** A value stays text until it is shown. */
  entries: z.array(z.object({ key: z.string(), by: json, json: z.string() })),
  hasMore: z.boolean(),
  /** All entries, and those that meet the conditions. Null where they were not counted. */
  size: z.number().nullable(),
  matched: z.number().nullable(),
  examined: z.number(),
  /** The search was cut short, so entries may be missing from this page. */
  partial: z.boolean(),
});

const changesSchema = z.object({
  run: z.string(),
  count: z.number(),
  /** Newest first. */
  latest: z.array(z.object({ key: z.string(), timestamp: z.number(), before: json, value: json })),
});

const taskReply = pageSchema.extend({
  partition: z.number(),
  partitions: z.number(),
  changes: changesSchema.optional(),
});

export const replySchema = z.union([z.object({ error: z.string() }), taskReply]);

export type Page = z.infer<typeof pageSchema>;
export type Entry = Page["entries"][number];
export type HeardChanges = z.infer<typeof changesSchema>;
export type TaskReply = z.infer<typeof taskReply>;

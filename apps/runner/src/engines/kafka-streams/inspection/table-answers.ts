import { parseJson } from "@casement/topology";
import { InputError } from "../../../platform/errors.ts";
import type { Answer, Context, Query } from "./context.ts";
import type { Pages } from "./pages.ts";
import { findTable, readRows, requireTable, type Table } from "./tables.ts";

const RECENT_CHANGES = 50;
const MOST_ROWS = 10_000;

export async function answerTable(
  query: Query<"table">,
  { node, view, pages, changesOf }: Context,
): Answer<"table"> {
  const table = requireTable(view.plan, node, query.port);
  const { key, prefix, search, after, offset, limit = 100 } = query;
  const { path = [], descending = false } = query.sort ?? {};
  const cursor = after === undefined || path.length > 0 ? undefined : { key: after, by: null };
  const selection = { key, prefix, search, searchesValues: true, path, descending, after: cursor, offset };
  const log = changesOf(table);
  const page = await readRows(
    pages,
    table,
    { ...selection, limit: Math.min(limit, MOST_ROWS), counts: true },
    log,
  );

  const lastChanges = new Map(log.latest.toReversed().map((change) => [change.key, change]));
  const rows = page.entries.map(({ key, json }) => {
    const last = lastChanges.get(key);
    const changed = last ? { op: last.op, timestamp: last.timestamp, number: last.number } : null;
    return { key, value: parseJson(json), changed };
  });
  const hasConditions = key !== undefined || !!prefix || after !== undefined || !!search;
  const total = page.size ?? (hasConditions ? null : page.matched);
  return {
    rows,
    next: page.hasMore ? (rows.at(-1)?.key ?? null) : null,
    total,
    matched: hasConditions ? page.matched : total,
    partial: page.partial,
    examined: page.examined,
    reach: page.reach,
    isSaved: pages.areSaved,
    changes: log.total,
    recent: log.latest.slice(0, RECENT_CHANGES),
  };
}

export async function answerRowHistory(
  { key, port }: Query<"rowHistory">,
  { node, view, pages, changesOf }: Context,
): Answer<"rowHistory"> {
  const table = requireTable(view.plan, node, port);
  const log = changesOf(table);
  await readRows(pages, table, { key, limit: 0 }, log);
  const trimmed = log.latest.length < log.total;
  return { changes: log.latest.filter((change) => change.key === key), trimmed, isSample: trimmed };
}

/** A store keeps no time with most rows, so each has that of the request. */
export async function answerRows(query: Query<"rows">, { node, view, pages }: Context): Answer<"rows"> {
  const table = node.type === "sink" ? findTable(view.plan, node) : null;
  if (table === null) throw new InputError(`The ${node.type} node "${node.id}" is no sink of a table.`);
  const { after, offset, limit = MOST_ROWS, maxBytes } = query;
  const page = await readRows(pages, table, {
    after: after === undefined ? undefined : { key: after, by: null },
    offset,
    limit: Math.min(limit, MOST_ROWS),
    maxBytes,
    counts: after === undefined,
  });
  if (page.partial)
    throw new InputError(
      `The rows of "${node.id}" are worked out from a table that is too large to look through.`,
    );
  const timestamp = Date.now();
  const rows = page.entries.map(({ key, json }) => ({ key, timestamp, value: parseJson(json) }));
  const total = page.size ?? page.matched ?? rows.length;
  return { isTable: true, total, kept: total, rows, trimmed: false };
}

export async function findRow(
  pages: Pages,
  table: Table,
  key: string,
): Promise<{ key: string; json: string } | undefined> {
  const [entry] = (await readRows(pages, table, { key, limit: 1 })).entries;
  return entry && { key, json: entry.json };
}

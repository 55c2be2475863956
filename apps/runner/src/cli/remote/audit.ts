import type { AuditEntry, AuditPage, AuditQuery } from "../../control/store/audit-log.ts";
import { callRunner } from "./client.ts";
import type { RemoteOptions } from "./options.ts";
import { columns } from "./text.ts";

export type AuditOptions = RemoteOptions & AuditQuery & { json?: boolean };

const PAGE_ENTRIES = 1000;

export async function printAudit(target: string | undefined, options: AuditOptions): Promise<void> {
  const { by, action, contains, from, to, limit } = options;
  const entries: AuditEntry[] = [];
  let before: number | null | undefined;
  while (before !== null && entries.length < limit) {
    const size = Math.min(PAGE_ENTRIES, limit - entries.length);
    const query = { target, by, action, contains, from, to, before, limit: size };
    const page: AuditPage = await callRunner({ ...options, query }, "GET", ["audit"]);
    entries.push(...page.entries);
    before = page.next;
  }
  const lines = options.json
    ? entries.map((entry) => JSON.stringify(entry))
    : columns([["TIME", "BY", "VIA", "ACTION", "TARGET", "DETAIL"], ...entries.map(cellsOf)]);
  for (const line of lines) console.log(line);
  if (before !== null) console.error("note: There are older entries. Give a higher --limit to see them.");
}

function cellsOf({ at, by, via, action, target, detail = "" }: AuditEntry): string[] {
  return [new Date(at).toISOString(), by, via, action, target, detail];
}

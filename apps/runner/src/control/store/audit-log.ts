import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { listFolder, syncFolder } from "../../platform/documents.ts";
import { codeOf, messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { AuditAction } from "./audit-actions.ts";

/** Who makes a change, and by which way. */
export interface Actor {
  by: string;
  /** The provider's id of a person who signed in there. A token has none. */
  subject?: string;
  /** As the client says. "serve" is the runner's own flags and files. */
  via: "app" | "api" | "command" | "apply" | "serve";
}

export interface Change {
  action: AuditAction;
  /** The name that the topology, connection, token or file had then. */
  target: string;
  /** The id of the topology that it concerns. */
  topology?: string;
  /** Never a setting's value, as any may hold a secret. */
  detail?: string;
}

export interface AuditEntry extends Actor, Change {
  /** Goes up by one with each entry. */
  id: number;
  at: number;
}

export interface AuditQuery {
  by?: string;
  /** An action, or a family of them such as "connection". */
  action?: string;
  /** A name, or a topology's id. */
  target?: string;
  /** Part of who, of the target or of the detail, in any case. */
  contains?: string;
  from?: number;
  to?: number;
  /** Only entries with a lower id. */
  before?: number;
  limit: number;
}

export interface AuditPage {
  /** The newest first. */
  entries: AuditEntry[];
  /** The `before` of the next page. Null if there is none. */
  next: number | null;
}

const TEXT_LENGTH = 1000;

/** Who changed what. It is kept as files of JSON Lines, each named for its first id, and the oldest file gives way. */
export class AuditLog {
  readonly #folder: string;
  #nextId: number;
  #lastFileBytes: number;
  /** A crash or a full disk has cut the last line short, and the next entry must not join it. */
  #isTorn: boolean;

  constructor(
    dataFolder: string,
    private readonly log: Log,
    private readonly bounds = { files: 32, fileBytes: 1024 * 1024 },
  ) {
    this.#folder = join(dataFolder, "audit");
    const last = this.#firstIds().at(-1);
    const text = last === undefined ? "" : readFileSync(this.#pathOf(last), "utf8");
    this.#nextId = (entriesIn(text).at(-1)?.id ?? (last ?? 1) - 1) + 1;
    this.#lastFileBytes = Buffer.byteLength(text);
    this.#isTorn = text !== "" && !text.endsWith("\n");
  }

  /** It never throws: the change has been made, and a full disk must not keep anyone from stopping a deployment. */
  record({ by, subject, via }: Actor, { action, target, topology, detail }: Change): void {
    const change = { action, target: target.slice(0, TEXT_LENGTH), topology };
    const entry = { by, subject, via, ...change, detail: detail?.slice(0, TEXT_LENGTH) || undefined };
    this.log.info(entry, "audit");
    try {
      this.#append({ id: this.#nextId++, at: Date.now(), ...entry });
    } catch (error) {
      this.log.error({ ...entry, error: messageOf(error) }, "could not write to the audit log");
    }
  }

  /** It holds one file at a time, and other requests are served between two. */
  async read(query: AuditQuery): Promise<AuditPage> {
    const { before = Number.POSITIVE_INFINITY, limit } = query;
    const entries: AuditEntry[] = [];
    for (const firstId of this.#firstIds().reverse()) {
      if (firstId >= before) continue;
      const text = await readFile(this.#pathOf(firstId), "utf8").catch((error: unknown) => {
        if (codeOf(error) === "ENOENT") return "";
        throw error;
      });
      for (const entry of entriesIn(text).reverse()) {
        if (entry.id >= before || !matches(entry, query)) continue;
        if (entries.length === limit) return { entries, next: entry.id + 1 };
        entries.push(entry);
      }
    }
    return { entries, next: null };
  }

  #append(entry: AuditEntry): void {
    mkdirSync(this.#folder, { recursive: true });
    const firstIds = this.#firstIds();
    const last = firstIds.at(-1);
    const isNew = last === undefined || this.#lastFileBytes >= this.bounds.fileBytes;
    const line = `${this.#isTorn ? "\n" : ""}${JSON.stringify(entry)}\n`;
    this.#lastFileBytes = (isNew ? 0 : this.#lastFileBytes) + Buffer.byteLength(line);
    this.#isTorn = true;
    appendFileSync(this.#pathOf(isNew ? entry.id : last), line, { mode: 0o600, flush: true });
    this.#isTorn = false;
    if (!isNew) return;
    for (const old of [...firstIds, entry.id].slice(0, -this.bounds.files)) rmSync(this.#pathOf(old));
    syncFolder(this.#folder);
    syncFolder(dirname(this.#folder));
  }

  #firstIds(): number[] {
    return listFolder(this.#folder)
      .filter((name) => /^[1-9]\d*\.jsonl$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
  }

  #pathOf(firstId: number): string {
    return join(this.#folder, `${firstId}.jsonl`);
  }
}

/** A line that was cut short is no entry. */
function entriesIn(text: string): AuditEntry[] {
  return text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line) as AuditEntry];
    } catch {
      return [];
    }
  });
}

function matches(entry: AuditEntry, { by, action, target, contains, from, to }: AuditQuery): boolean {
  const text = () => [entry.by, entry.target, entry.detail].join("\n").toLowerCase();
  return (
    (by === undefined || entry.by.toLowerCase() === by.toLowerCase()) &&
    (action === undefined || `${entry.action}.`.startsWith(`${action}.`)) &&
    (target === undefined || entry.target === target || entry.topology === target) &&
    (from === undefined || entry.at >= from) &&
    (to === undefined || entry.at < to) &&
    (contains === undefined || text().includes(contains.toLowerCase()))
  );
}

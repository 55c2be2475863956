import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
  formatProblem,
  limits,
  type Ownership,
  ownershipOf,
  readDraft,
  stringifyJson,
  type Topology,
} from "@casement/topology";
import { listFolder, readDocument, syncFolder, writeDocument } from "../../platform/documents.ts";
import { Refusal } from "../../platform/refusal.ts";

export interface SavedTopology {
  id: string;
  /** Goes up by one with each save. A save must name the revision that it was made from. */
  revision: number;
  createdAt: number;
  updatedAt: number;
  /** The draft. It may have problems. */
  topology: Topology;
}

export interface TopologySummary extends Omit<SavedTopology, "topology">, Ownership {
  name: string;
  description: string | null;
  nodeCount: number;
}

/** Each topology has a folder, which also holds its versions, its samples and its deployment's state. */
export class TopologyStore {
  readonly #root: string;
  readonly #summaries = new Map<string, TopologySummary>();
  /** By id, the components that each draft uses, so that finding their users reads no file. */
  readonly #used = new Map<string, { name: string; version: number }[]>();

  /** A draft that can't be read is reported and left alone, so that it doesn't keep the others from running. */
  constructor(dataFolder: string, onDamage: (error: unknown) => void) {
    this.#root = join(dataFolder, "topologies");
    for (const id of listFolder(this.#root).filter((name) => !name.startsWith("."))) {
      try {
        const saved = readDocument<SavedTopology>(this.#draftPath(id));
        if (saved !== null) this.#index({ ...saved, id });
      } catch (error) {
        onDamage(error);
      }
    }
  }

  /** The latest saved first. */
  list(): TopologySummary[] {
    return [...this.#summaries.values()].sort((a, b) => b.updatedAt - a.updatedAt);
  }

  has(id: string): boolean {
    return this.#summaries.has(id);
  }

  summary(id: string): TopologySummary {
    const summary = this.#summaries.get(id);
    if (summary === undefined) throw missing(id);
    return summary;
  }

  /** By id, or else by name, for scripts. Null if there is none. */
  find(idOrName: string): TopologySummary | null {
    const byId = this.#summaries.get(idOrName);
    if (byId !== undefined) return byId;
    const named = this.list().filter(({ name }) => name === idOrName);
    if (named.length > 1) {
      const ids = named.map(({ id }) => id).join(", ");
      throw new Refusal("CONFLICT", `Several topologies are named "${idOrName}". Give one's id: ${ids}.`);
    }
    return named[0] ?? null;
  }

  /** The versions of a component that a draft uses, lowest first. */
  versionsUsed(id: string, component: string): number[] {
    const used = this.#used.get(id)?.filter(({ name }) => name === component) ?? [];
    return [...new Set(used.map(({ version }) => version))].sort((a, b) => a - b);
  }

  /** Only a known id gives a path, so no id can lead out of the data folder. */
  folderOf(id: string): string {
    return join(this.#root, this.summary(id).id);
  }

  get(id: string): SavedTopology {
    const saved = readDocument<SavedTopology>(this.#draftPath(this.summary(id).id));
    if (saved === null) throw missing(id);
    return { ...saved, id, topology: toDraft(saved.topology) };
  }

  create(document: unknown): SavedTopology {
    const now = Date.now();
    const id = randomBytes(6).toString("hex");
    return this.#write({ id, revision: 1, createdAt: now, updatedAt: now, topology: toDraft(document) });
  }

  save(id: string, document: unknown, baseRevision: number): SavedTopology {
    const { revision, createdAt } = this.summary(id);
    const topology = toDraft(document);
    if (baseRevision === revision) {
      return this.#write({ id, revision: revision + 1, createdAt, updatedAt: Date.now(), topology });
    }
    // A save that is sent again because its reply was lost is no conflict.
    const current = this.get(id);
    if (stringifyJson(current.topology) === stringifyJson(topology)) return current;
    throw new Refusal(
      "CONFLICT",
      "This topology was changed elsewhere since you opened it, so your changes were not saved. " +
        "Load the newer draft, or keep yours as a copy.",
    );
  }

  rename(id: string, name: string): SavedTopology {
    const { topology, revision } = this.get(id);
    if (name !== topology.name) this.requireFreeName(name);
    return this.save(id, { ...topology, name }, revision);
  }

  requireFreeName(name: string): void {
    if (this.list().some((other) => other.name === name)) {
      throw new Refusal("CONFLICT", `There is already a topology named "${name}". Choose another name.`);
    }
  }

  /** The first of "Name", "Name 2", "Name 3" that no topology has. `ending` goes before the number. */
  freeName(name: string, ending = ""): string {
    const taken = new Set(this.list().map((summary) => summary.name));
    let candidate = withEnding(name, ending);
    for (let number = 2; taken.has(candidate); number++) candidate = withEnding(name, `${ending} ${number}`);
    return candidate;
  }

  async delete(id: string): Promise<void> {
    const folder = this.folderOf(id);
    // The draft goes first: a crash halfway then leaves no topology with half its state.
    rmSync(this.#draftPath(id), { force: true });
    syncFolder(folder);
    this.#summaries.delete(id);
    this.#used.delete(id);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #write(saved: SavedTopology): SavedTopology {
    writeDocument(this.#draftPath(saved.id), saved);
    this.#index(saved);
    return saved;
  }

  #index(saved: SavedTopology): void {
    this.#summaries.set(saved.id, summarize(saved));
    const { uses = [], components } = saved.topology;
    const used = uses.flatMap((use) => components?.[use.component] ?? []);
    this.#used.set(
      saved.id,
      used.map(({ name, version }) => ({ name, version })),
    );
  }

  #draftPath(id: string): string {
    return join(this.#root, id, "draft.json");
  }
}

/** Accepts any document that the app can draw, whatever its problems. */
export function toDraft(document: unknown): Topology {
  if (Buffer.byteLength(stringifyJson(document ?? null)) > limits.documentBytes) {
    throw new Refusal("PAYLOAD_TOO_LARGE", `A topology can be at most ${limits.documentBytes / 1e6} MB.`);
  }
  const { topology, problems } = readDraft(document);
  if (topology === null) throw new Refusal("BAD_REQUEST", problems.map(formatProblem).join("\n"));
  return topology;
}

/** Shortens a name that leaves no room for the ending, but never to half a character. */
function withEnding(name: string, ending: string): string {
  return name.slice(0, limits.nameLength - ending.length).replace(/\p{Surrogate}$/u, "") + ending;
}

function summarize({ topology, ...saved }: SavedTopology): TopologySummary {
  const { name, description = null, nodes } = topology;
  return { ...saved, name, description, ...ownershipOf(topology), nodeCount: nodes.length };
}

function missing(id: string): Refusal {
  return new Refusal("NOT_FOUND", `There is no topology ${JSON.stringify(id)}. It may have been deleted.`);
}

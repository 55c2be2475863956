import { createHash } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Component,
  checkComponent,
  formatProblem,
  isSameComponent,
  limits,
  stringifyJson,
} from "@casement/topology";
import { listFolder, numbersIn, readDocument, syncFolder, writeDocument } from "../../platform/documents.ts";
import { Refusal } from "../../platform/refusal.ts";

export interface ComponentVersion {
  savedAt: number;
  /** The name of the user or token, or "local" on a runner with no tokens. */
  savedBy: string;
  component: Component;
}

export interface ComponentSummary extends Omit<ComponentVersion, "component"> {
  name: string;
  version: number;
  description: string | null;
  nodeCount: number;
}

/** The library: a folder for each component, with a file for each version. Topologies hold their own copies. */
export class ComponentStore {
  readonly #root: string;
  /** Of the latest versions, by name. */
  readonly #summaries = new Map<string, ComponentSummary>();
  /** Of the versions that have been listed, by name and number. A version never changes. */
  readonly #listed = new Map<string, Map<number, ComponentSummary>>();

  /** One that can't be read is reported and left alone, so that the others can still be used. */
  constructor(dataFolder: string, onDamage: (error: unknown) => void) {
    this.#root = join(dataFolder, "components");
    for (const name of listFolder(this.#root).filter((each) => !each.startsWith("."))) {
      const folder = join(this.#root, name);
      try {
        const latest = readDocument<ComponentVersion>(join(folder, `${numbersIn(folder)[0]}.json`));
        if (latest) this.#summaries.set(latest.component.name, summarizeComponent(latest));
      } catch (error) {
        onDamage(error);
      }
    }
  }

  list(): ComponentSummary[] {
    return [...this.#summaries.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Newest first. Each file is read once, in a turn of its own, so that a long history holds up no other request. */
  async versions(name: string): Promise<ComponentSummary[]> {
    this.#latest(name);
    const known = this.#listed.get(name) ?? new Map<number, ComponentSummary>();
    this.#listed.set(name, known);
    const numbers = numbersIn(this.#folder(name));
    for (const number of numbers) {
      if (known.has(number)) continue;
      known.set(number, summarizeComponent(this.get(name, number)));
      await nextTurn();
    }
    return numbers.flatMap((number) => known.get(number) ?? []);
  }

  get(name: string, version = this.#latest(name).version): ComponentVersion {
    this.#latest(name);
    const saved = readDocument<ComponentVersion>(join(this.#folder(name), `${version}.json`));
    if (saved === null) throw new Refusal("NOT_FOUND", `The component "${name}" has no version ${version}.`);
    return saved;
  }

  /**
   * Adds the next version, unless the latest is the same. A new name keeps the number that it comes with. `after`
   * is the latest version that the caller knows of, or 0 for none.
   */
  add(document: unknown, savedBy: string, after?: number): ComponentVersion & { isNew: boolean } {
    const given = toComponent(document);
    const { name } = given;
    const latest = this.#summaries.has(name) ? this.get(name) : null;
    if (latest && isSameComponent(latest.component, given)) return { ...latest, isNew: false };
    // By the files, so that one which can't be read is not written over.
    const numbers = numbersIn(this.#folder(name));
    const [last = 0] = numbers;
    if (after !== undefined && after !== last && last > 0) {
      throw new Refusal(
        "CONFLICT",
        after === 0
          ? `There is already a component named "${name}". Choose another name.`
          : `Version ${last} of "${name}" was saved in the meantime, so yours was not. Look at that one first.`,
      );
    }
    if (numbers.length >= limits.componentVersions) {
      throw new Refusal(
        "BAD_REQUEST",
        `"${name}" has reached the limit of ${limits.componentVersions} versions. Save it under another name, or delete it from the library and save it again.`,
      );
    }
    const component = { ...given, version: last > 0 ? last + 1 : given.version };
    const saved = { savedAt: Date.now(), savedBy, component };
    writeDocument(join(this.#folder(name), `${component.version}.json`), saved);
    this.#summaries.set(name, summarizeComponent(saved));
    return { ...saved, isNew: true };
  }

  delete(name: string): void {
    this.#latest(name);
    // It is moved first: a crash halfway then leaves no component with half its versions.
    const discarded = join(this.#root, ".deleted");
    rmSync(discarded, { recursive: true, force: true });
    renameSync(this.#folder(name), discarded);
    syncFolder(this.#root);
    this.#summaries.delete(name);
    this.#listed.delete(name);
    rmSync(discarded, { recursive: true, force: true });
  }

  #latest(name: string): ComponentSummary {
    const summary = this.#summaries.get(name);
    if (!summary)
      throw new Refusal("NOT_FOUND", `The library has no component named ${JSON.stringify(name)}.`);
    return summary;
  }

  /** By a hash, so that no name can lead out of the folder, and letter case counts on every file system. */
  #folder(name: string): string {
    return join(this.#root, createHash("sha256").update(name).digest("hex").slice(0, 32));
  }
}

function toComponent(document: unknown): Component {
  if (Buffer.byteLength(stringifyJson(document ?? null)) > limits.documentBytes) {
    throw new Refusal("PAYLOAD_TOO_LARGE", `A component can be at most ${limits.documentBytes / 1e6} MB.`);
  }
  const { component, problems } = checkComponent(document);
  if (component === null) throw new Refusal("BAD_REQUEST", problems.map(formatProblem).join("\n"));
  return component;
}

export function summarizeComponent({ component, savedAt, savedBy }: ComponentVersion): ComponentSummary {
  const { name, version, description = null, nodes } = component;
  return { name, version, description, nodeCount: nodes.length, savedAt, savedBy };
}

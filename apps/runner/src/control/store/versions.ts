import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type ParameterValues, type Topology, withOverrides } from "@casement/topology";
import { numbersIn, readDocument, writeDocument } from "../../platform/documents.ts";
import { Refusal } from "../../platform/refusal.ts";
import { withoutSecrets } from "./secret-urls.ts";
import { type TopologyStore, toDraft } from "./topologies.ts";

interface VersionFacts {
  /** From 1. Every deploy takes the next. */
  number: number;
  deployedAt: number;
  /** The name of the token that was used, or "local" on a runner with no tokens. */
  deployedBy: string;
  sinksOff: boolean;
  /** Whether it began with no state and no positions. */
  reset: boolean;
  /** The earlier version that this one repeats. */
  rollbackOf: number | null;
}

export interface VersionSummary extends VersionFacts {
  /** The values that it runs with, if it has parameters. They are safe to show. */
  parameters?: ParameterValues;
}

export interface Version extends VersionFacts {
  /** As it runs: its `parameters` are the values that it was deployed with. */
  topology: Topology;
  /** The defaults of the parameters that were given another value. */
  replacedDefaults?: ParameterValues;
}

type Valued = Pick<Version, "topology" | "replacedDefaults">;

/** The topology as it is deployed with these values. */
export function deployedWith(written: Topology, overrides: ParameterValues): Valued {
  const replaced = Object.entries(written.parameters ?? {}).filter(([name]) =>
    Object.hasOwn(overrides, name),
  );
  if (replaced.length === 0) return { topology: written };
  return { topology: withOverrides(written, overrides), replacedDefaults: Object.fromEntries(replaced) };
}

/** The topology with its own defaults, as the draft or the file had it. */
export function asWritten({ topology, replacedDefaults }: Valued): Topology {
  return withOverrides(topology, replacedDefaults);
}

/** The values that were given in place of defaults. */
export function overridesOf({ topology, replacedDefaults = {} }: Valued): ParameterValues {
  const values = Object.entries(topology.parameters ?? {});
  return Object.fromEntries(values.filter(([name]) => Object.hasOwn(replacedDefaults, name)));
}

/** What was deployed, when and by whom. A version is never changed. */
export class VersionStore {
  readonly #topologies: TopologyStore;

  constructor(topologies: TopologyStore) {
    this.#topologies = topologies;
  }

  /** Newest first. */
  list(id: string, limit: number): VersionSummary[] {
    return this.#numbers(id)
      .slice(0, limit)
      .map((number) => summarizeVersion(this.#read(id, number)));
  }

  /** `list` for a great many, which gives other requests a turn after each document. */
  async listInTurns(id: string, limit: number): Promise<VersionSummary[]> {
    const summaries: VersionSummary[] = [];
    for (const number of this.#numbers(id).slice(0, limit)) {
      summaries.push(summarizeVersion(this.#read(id, number)));
      await nextTurn();
    }
    return summaries;
  }

  get(id: string, number: number): Version {
    const version = this.#read(id, number);
    return { ...version, topology: toDraft(version.topology) };
  }

  nextNumber(id: string): number {
    return (this.#numbers(id)[0] ?? 0) + 1;
  }

  add(id: string, version: Version): void {
    writeDocument(join(this.#folder(id), `${version.number}.json`), version);
  }

  #read(id: string, number: number): Version {
    const version = readDocument<Version>(join(this.#folder(id), `${number}.json`));
    if (version === null) throw new Refusal("NOT_FOUND", `This topology has no version ${number}.`);
    return version;
  }

  #numbers(id: string): number[] {
    return numbersIn(this.#folder(id));
  }

  #folder(id: string): string {
    return join(this.#topologies.folderOf(id), "versions");
  }
}

export function summarizeVersion({ topology, replacedDefaults: _, ...facts }: Version): VersionSummary {
  return topology.parameters ? { ...facts, parameters: withoutSecrets(topology).parameters } : facts;
}

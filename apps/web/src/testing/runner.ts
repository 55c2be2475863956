// Stands in for the runner and the worker. The preview's engine is the real one, in this process.
import { QueryClient } from "@tanstack/react-query";
import { vi } from "vitest";
import { create } from "zustand";
import { Player } from "../model/preview/player.ts";

/** By topology id. `records` are by source id, and `watchers` are those of its deployment's status. */
export const topologies = new Map();

export function saveTopology(drawing, records = {}) {
  const id = `t${topologies.size}`;
  const topology = { format: 1, name: "Test", ...drawing };
  const saved = { id, revision: 1, topology, records, watchers: new Set() };
  topologies.set(id, saved);
  return saved;
}

function save({ id, topology }) {
  const saved = topologies.get(id);
  return Object.assign(saved, { topology, revision: saved.revision + 1 });
}

function sample({ id, nodes }) {
  return nodes.map((node) => {
    const records = (topologies.get(id).records[node] ?? []).map((value, at) => ({ value, offset: at + 1 }));
    return { node, records, complete: true, notes: [], error: null };
  });
}

function watchStatus({ id }, watcher) {
  const { watchers } = topologies.get(id);
  watchers.add(watcher);
  return { unsubscribe: () => watchers.delete(watcher) };
}

vi.mock("../api/client.ts", () => ({
  api: {
    topologies: {
      list: {
        query: async () =>
          Array.from(topologies.values(), ({ id, topology }) => ({ id, name: topology.name })),
      },
      get: { query: async ({ id }) => topologies.get(id) },
      save: { mutate: async (input) => save(input) },
    },
    samples: { pinned: { query: async () => [] }, take: { mutate: async (input) => sample(input) } },
    files: { list: { query: async () => [] } },
    components: { list: { query: async () => [] } },
    connections: { list: { query: async () => [] } },
    deployments: {
      watchStatus: { subscribe: watchStatus },
      httpSource: { query: async () => ({ path: "/posts", token: "token", maxBytes: 1024 }) },
    },
  },
  errorCode: () => undefined,
  queryClient: new QueryClient({ defaultOptions: { queries: { retry: false } } }),
  useOnline: create(() => true),
}));

vi.mock("../model/preview/worker-client.ts", () => ({
  PreviewWorker: class {
    readonly #player = new Player();
    #failure = null;

    async call(ask) {
      if (this.#failure) throw this.#failure;
      return structuredClone(await ask(this.#player));
    }

    end(reason) {
      this.#failure = new Error(reason);
    }
  },
}));

import type { PostgresSourcePlan } from "@casement/topology";
import type { SourceDefinition } from "../../api/source-definition.ts";

const queries = () => import("./queries.ts");

export const postgresSource: SourceDefinition<PostgresSourcePlan> = {
  traits: () => ({
    file: null,
    takesPosts: false,
    unbounded: { remedy: "To follow the table, use the built-in engine." },
    replaySpeed: null,
    // The nodes behind a table that is read again send on only how it differs.
    rereads: null,
    whyTransient: "its input is a table, whose rows may have changed",
    canFallBehind: true,
    isKeptForReruns: true,
    // The database may only be away.
    sampleFault: { field: "table", severity: "warning" },
  }),

  open: async (node, context) => (await import("./source.ts")).openPostgresSource(node, context),

  sample: async ({ connector }, resources, limit) =>
    (await queries()).sampleTable(connector, resources, limit),
  sampleScope: ({ connection, table }) => `${connection}\n${table}`,

  backlog: async ({ connector }, resources, lanes) =>
    (await queries()).measureBacklog(connector, resources, lanes?.[0]),

  measureLanes: async ({ connector }, resources, _lanes, identity) =>
    (await queries()).measureSlot(connector, resources, identity),

  claim: {
    name: (connector) => `the replication slot on the connection "${connector.connection}"`,
    release: async (connector, resources, identity) =>
      (await queries()).releaseSlot(connector, resources, identity),
  },

  review: {
    async check({ connector }, context) {
      if (!context.isUnchanged) await (await queries()).checkTable(connector, context);
    },
    hasInputChanged: async () => false,
    whyNotRereadable: async ({ connector }) =>
      `the table "${connector.table}" has its present rows, and not their earlier changes`,
    lossOnReset: () => null,
    async checkSavepoint({ connector }, resources, positions) {
      if (positions[0]) await (await queries()).checkSlotOf(connector, resources, positions[0]);
    },
  },
};

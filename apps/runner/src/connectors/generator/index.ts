import type { Connector } from "../api/connector.ts";
import { openGenerator, sampleGenerator } from "./source.ts";

/** Makes up records. A seed always gives the same ones, so nothing that it has given can be lost. */
export const generatorConnector: Connector<"generator"> = {
  connection: null,
  source: {
    traits: ({ connector }) => ({
      file: null,
      takesPosts: false,
      unbounded: connector.count === null ? { remedy: "Set the generator's count." } : null,
      // Its lane keeps its own pace.
      replaySpeed: null,
      canFallBehind: false,
      rereads: null,
      whyTransient: null,
      isKeptForReruns: false,
      sampleFault: null,
    }),
    open: async ({ connector }, context) => openGenerator(connector, context),
    sample: async ({ connector }, _resources, limit) => sampleGenerator(connector, limit),
    sampleScope: () => null,
    backlog: async ({ connector: { count, startMs } }, _resources, lanes) => ({
      amount: count === null ? null : Math.max(0, count - (lanes?.[0]?.at ?? 0)),
      unit: "records",
      oldest: lanes === null ? startMs : null,
    }),
    measureLanes: null,
    claim: null,
    review: {
      check: async () => {},
      hasInputChanged: async () => false,
      whyNotRereadable: async () => null,
      lossOnReset: () => null,
      checkSavepoint: async () => {},
    },
  },
  sink: null,
};

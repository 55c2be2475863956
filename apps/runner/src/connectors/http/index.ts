import type { Connector } from "../types.ts";
import { openHttpSource } from "./source.ts";

export const httpConnector: Connector = {
  openSource: (_node, context) => openHttpSource(context),

  async sample() {
    const message = "An HTTP source has no records until they are posted. Paste a sample to see a preview.";
    return { batches: [], complete: true, notes: [{ subject: "sample", level: "info", message }] };
  },

  async openSink({ connector }, context) {
    if (connector.kind !== "http") throw new Error(`The HTTP connector was given a ${connector.kind} sink.`);
    const { HttpSink } = await import("./sink.ts");
    return new HttpSink(connector, context);
  },
};

import type { HttpSourcePlan } from "@casement/topology";
import type { SourceDefinition } from "../../api/source-definition.ts";

const INPUT_IS_POSTS = "its input is posts";

export const httpSource: SourceDefinition<HttpSourcePlan> = {
  traits: () => ({
    file: null,
    takesPosts: true,
    unbounded: { remedy: "To take posts, deploy on the built-in engine." },
    replaySpeed: null,
    rereads: null,
    whyTransient: INPUT_IS_POSTS,
    canFallBehind: true,
    isKeptForReruns: true,
    sampleFault: null,
  }),
  open: async (_node, context) => (await import("./source.ts")).openHttpSource(context),
  async sample() {
    const message = "An HTTP source has no records until they are posted. Paste a sample to see a preview.";
    return { batches: [], complete: true, notes: [{ subject: "sample", level: "info", message }] };
  },
  sampleScope: () => null,
  backlog: async () => ({ amount: null, unit: "records", oldest: null }),
  measureLanes: null,
  claim: null,

  review: {
    check: async () => {},
    hasInputChanged: async () => false,
    whyNotRereadable: async () => INPUT_IS_POSTS,
    lossOnReset: (_node, [lane]) =>
      lane?.end ? "The posts that it has read are not kept for good, and may not all be read again." : null,
    // Its posts are in a spool, which a savepoint pins and checks for any source that has one.
    checkSavepoint: async () => {},
  },
};

import { existsSync } from "node:fs";
import type { FileSourcePlan } from "@casement/topology";
import { filesAt } from "../../../platform/file-sets.ts";
import type { SourceDefinition } from "../../api/source-definition.ts";
import { fileAt } from "../stat.ts";

const INPUT_IS_FOLLOWED = "its input is followed files, which may have gone";

const source = () => import("./source.ts");

export const fileSource: SourceDefinition<FileSourcePlan> = {
  traits: ({ connector: { path, speed, follow }, time }) => ({
    file: path,
    takesPosts: false,
    unbounded: follow ? { remedy: "To follow files, use the built-in engine." } : null,
    replaySpeed: time === null ? null : speed,
    canFallBehind: follow && (time === null || speed === null),
    rereads: { option: "path", description: `"${path}"` },
    whyTransient: follow ? INPUT_IS_FOLLOWED : null,
    // Files rotate, and the order of lines from several of them depends on when each came.
    isKeptForReruns: follow,
    // A file that can't be read stays so until somebody mends it. One that is followed may be yet to come.
    sampleFault: { field: "path", severity: follow ? "warning" : "error" },
  }),
  open: async (node, context) => (await source()).openFileSource(node, context),
  sample: async (node, resources, limit) => (await source()).sampleFile(node, resources, limit),
  sampleScope: () => null,
  textReader: async ({ connector }, resources, place) =>
    (await import("./text-reader.ts")).openTextReader(connector, resources, place),

  async backlog({ connector }, { resolvePath }, lanes) {
    const files = await Promise.all(
      filesAt(connector.path, resolvePath).map((name) => fileAt(resolvePath(name))),
    );
    const size = files.reduce((sum, file) => sum + (file?.bytes ?? 0), 0);
    const amount = files.includes(null) ? null : Math.max(0, size - (lanes?.[0]?.at ?? 0));
    return { amount, unit: "bytes", oldest: null };
  },
  measureLanes: null,
  claim: null,

  review: {
    async check(node, context) {
      // With nothing to keep running, a bad file shows as well when the version starts.
      const { path, follow } = node.connector;
      const isAwaited =
        follow && !filesAt(path, context.resolvePath).some((name) => existsSync(context.resolvePath(name)));
      if (context.replacesRunning && !isAwaited) await (await source()).sampleFile(node, context, 1);
    },
    hasInputChanged: async (node, resolvePath, hint) =>
      (await import("./changes.ts")).hasInputChanged(node, resolvePath, hint),
    whyNotRereadable: async ({ connector }, _resources, inputChanged) => {
      if (connector.follow) return INPUT_IS_FOLLOWED;
      return inputChanged ? `"${connector.path}" has changed since it was read` : null;
    },
    lossOnReset: () => null,
    // A file that has not changed has all of its records.
    checkSavepoint: async () => {},
  },
};

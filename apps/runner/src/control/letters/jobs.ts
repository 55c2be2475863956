import { stringifyJson, type Topology } from "@casement/topology";
import { pageOf } from "../../engines/builtin/letters/reading.ts";
import { type Place, resourcesAt } from "../../engines/builtin/reruns/place.ts";
import type {
  LetterIndex,
  Mending,
  PageQuery,
  Selection,
  SendingTrial,
} from "../../engines/interface/letters.ts";
import { runnerLimits } from "../../platform/limits.ts";
import type { Job } from "../../platform/workers.ts";
import { planOf } from "../deployments/plans.ts";

export const listingLetters: Job<{ stateFolder: string; index: LetterIndex; query: PageQuery }, string> = {
  name: "The list of dead letters",
  remedy: "Ask for one cause, or for fewer letters.",
  run: ({ stateFolder, index, query }) => stringifyJson(pageOf(stateFolder, index, query)),
};

interface TrialInput {
  place: Place;
  topology: Topology;
  selection: Selection;
  mending: Mending;
}

export const tryingLetters: Job<TrialInput, SendingTrial> = {
  name: "The trial of dead letters",
  remedy: "Send them without one.",
  async run({ place, topology, ...sending }) {
    const { trySending } = await import("../../engines/builtin/reruns/sending-trial.ts");
    const setting = { plan: planOf(topology), memoryLimitBytes: runnerLimits.rerunMemoryBytes };
    return trySending(place.stateFolder, sending, { ...resourcesAt(place), ...setting });
  },
};

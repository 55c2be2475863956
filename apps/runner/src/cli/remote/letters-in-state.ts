// The dead letters of `casement run --state`, which no runner serves.

import { existsSync } from "node:fs";
import { storeRequest } from "../../control/letters/requests.ts";
import { type SendingInput, sendingSchema } from "../../control/letters/schemas.ts";
import { indexIn, overviewOf, pageOf } from "../../engines/builtin/letters/reading.ts";
import type {
  LetterRequest,
  LettersOverview,
  LettersPage,
  PageQuery,
} from "../../engines/interface/letters.ts";
import { InputError } from "../../platform/errors.ts";
import { readTopologyFile, requirePlan } from "../run/topology-file.ts";

export interface StateLetters {
  overview(): Promise<LettersOverview>;
  page(query: PageQuery): Promise<LettersPage>;
  request(action: LetterRequest["action"], input: SendingInput): Promise<LetterRequest>;
}

export async function lettersInState(path: string, stateFolder: string): Promise<StateLetters> {
  if (!existsSync(stateFolder)) throw new InputError(`--state: There is no folder ${stateFolder}.`);
  const checked = await readTopologyFile(path);
  const plan = checked.plan ?? requirePlan(path, checked, console.error);
  return {
    overview: () => overviewOf(stateFolder, plan),
    page: async (query) => pageOf(stateFolder, await indexIn(stateFolder), query),
    request(action, input) {
      const fault = sendingSchema.safeParse(input).error?.issues[0];
      if (fault) throw new InputError(`${fault.path[0]?.toString()}: ${fault.message}`);
      return storeRequest({ stateFolder, plan }, action, input, "casement letters");
    },
  };
}

import { randomUUID } from "node:crypto";
import { lettersFolder, writeRequest } from "../../engines/builtin/letters/files.ts";
import { overviewOf } from "../../engines/builtin/letters/reading.ts";
import type { Launch } from "../../engines/interface/engine.ts";
import type { LetterRequest, LettersOverview } from "../../engines/interface/letters.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { SendingInput } from "./schemas.ts";

const MOST_WAITING_REQUESTS = 100;

/** Puts a request into a state folder, where the job finds it when it next looks. */
export async function storeRequest(
  { stateFolder, plan }: Pick<Launch, "stateFolder" | "plan">,
  action: LetterRequest["action"],
  input: SendingInput,
  by: string,
): Promise<LetterRequest> {
  const asked = settled(await overviewOf(stateFolder, plan), action, input);
  const request: LetterRequest = { ...asked, id: randomUUID(), action, by, at: Date.now() };
  writeRequest(lettersFolder(stateFolder), request);
  return request;
}

/** Pins down which letters are meant, so that later ones are not. Without `causes`, a sending takes all that it may. */
export function settled(
  { causes, upTo, requests }: LettersOverview,
  action: LetterRequest["action"],
  { texts, replace, keyField, anyway = false, ...selection }: SendingInput,
): Pick<LetterRequest, "selection" | "mending" | "anyway"> {
  if (requests.filter(({ state }) => state !== "done").length >= MOST_WAITING_REQUESTS) {
    const message = `${MOST_WAITING_REQUESTS} requests for dead letters wait already. Resume the deployment first.`;
    throw new Refusal("TOO_MANY_REQUESTS", message);
  }
  const chosen = causes.filter(({ id, obstacle, caution }) => {
    if (selection.causes?.includes(id) === false) return false;
    const why =
      obstacle ?? (caution && !anyway ? `${caution} To send them all the same, say "anyway".` : null);
    if (action === "discard" || why === null) return true;
    if (selection.causes === undefined) return false;
    throw new Refusal("BAD_REQUEST", `The letters of cause ${id} can't be sent. ${why}`);
  });
  return {
    selection: {
      ...selection,
      causes: chosen.map(({ id }) => id),
      upTo: Math.min(upTo, selection.upTo ?? upTo),
    },
    mending: { texts, replace, keyField },
    anyway,
  };
}

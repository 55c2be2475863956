import { randomUUID } from "node:crypto";
import { lettersFolder, totalOf, writeRequest } from "../../engines/builtin/letters/files.ts";
import { indexIn, overviewOf, type PageQuery } from "../../engines/builtin/letters/reading.ts";
import { causesIn } from "../../engines/builtin/letters/selection.ts";
import type { Launch } from "../../engines/interface/engine.ts";
import type { LetterRequest, LettersOverview, SendingTrial } from "../../engines/interface/letters.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Watcher, Workers } from "../../platform/workers.ts";
import type { Deployment } from "../deployments/lifecycle/deployment.ts";
import { placeOf } from "../reruns/place.ts";
import type { Actor } from "../store/audit-log.ts";
import type { Store } from "../store/store.ts";
import { listingLetters, tryingLetters } from "./jobs.ts";
import type { SendingInput } from "./schemas.ts";

const MOST_WAITING_REQUESTS = 100;

function launchOf(deployment: Deployment): Launch {
  if (deployment.version === null) throw new Refusal("NOT_FOUND", "This topology has not been deployed yet.");
  const launch = deployment.launchOf(deployment.version);
  if (launch.plan.deploy.engine === "builtin") return launch;
  throw new Refusal(
    "BAD_REQUEST",
    "On Kafka Streams, dead letters are not kept. Connect the dropped ports to a topic to keep them there.",
  );
}

export function lettersOf(deployment: Deployment): Promise<LettersOverview> {
  const { stateFolder, plan } = launchOf(deployment);
  return overviewOf(stateFolder, plan);
}

/** Gives a `LettersPage` as JSON text. */
export async function listLetters(
  workers: Workers,
  deployment: Deployment,
  query: PageQuery,
): Promise<string> {
  const { stateFolder } = launchOf(deployment);
  const index = await indexIn(stateFolder);
  const files = causesIn(index.causes, query).flatMap((cause) => cause.files);
  return workers.runIfLarge(totalOf(files, "bytes"), listingLetters, { stateFolder, index, query });
}

export async function tryLetters(
  { store, reruns }: { store: Store; reruns: Workers },
  deployment: Deployment,
  input: SendingInput,
  watcher: Watcher,
): Promise<SendingTrial> {
  const { topology } = launchOf(deployment);
  await deployment.checkpoint();
  const { selection, mending } = await settled(deployment, "send", input);
  return reruns.run(
    tryingLetters,
    { place: placeOf(store, deployment), topology, selection, mending },
    watcher,
  );
}

/** Puts the request on disk, where the deployment finds it now or when it next runs. Gives its id. */
export async function requestLetters(
  deployment: Deployment,
  action: LetterRequest["action"],
  input: SendingInput,
  actor: Actor,
): Promise<{ request: string }> {
  const asked = await settled(deployment, action, input);
  const request: LetterRequest = { ...asked, id: randomUUID(), action, by: actor.by, at: Date.now() };
  writeRequest(lettersFolder(launchOf(deployment).stateFolder), request);
  deployment.audit(actor, `letters.${action}`, `Request ${request.id}`);
  await deployment.announceLetters();
  return { request: request.id };
}

/** Pins down which letters are meant, so that later ones are not. Without `causes`, a sending takes all that it may. */
async function settled(
  deployment: Deployment,
  action: LetterRequest["action"],
  { texts, replace, keyField, anyway = false, ...selection }: SendingInput,
): Promise<Pick<LetterRequest, "selection" | "mending" | "anyway">> {
  const { causes, upTo, requests } = await lettersOf(deployment);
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

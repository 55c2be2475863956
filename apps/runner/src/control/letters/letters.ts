import { stringifyJson } from "@casement/topology";
import { totalOf } from "../../engines/builtin/letters/files.ts";
import { indexIn, overviewOf } from "../../engines/builtin/letters/reading.ts";
import { causesIn } from "../../engines/builtin/letters/selection.ts";
import type { Launch } from "../../engines/interface/engine.ts";
import type {
  LetterRequest,
  LettersOverview,
  PageQuery,
  SendingTrial,
} from "../../engines/interface/letters.ts";
import { NOT_SENT_AGAIN, overviewOfTopic, pageOfTopic } from "../../engines/kafka-streams/letters.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Watcher, Workers } from "../../platform/workers.ts";
import type { Deployment } from "../deployments/lifecycle/deployment.ts";
import { placeOf } from "../reruns/place.ts";
import type { Actor } from "../store/audit-log.ts";
import type { Store } from "../store/store.ts";
import { listingLetters, tryingLetters } from "./jobs.ts";
import { settled, storeRequest } from "./requests.ts";
import type { SendingInput } from "./schemas.ts";

function launchOf(deployment: Deployment): Launch {
  if (deployment.version === null) throw new Refusal("NOT_FOUND", "This topology has not been deployed yet.");
  return deployment.launchOf(deployment.version);
}

const isInTopic = ({ plan }: Launch): boolean => plan.deploy.engine === "kafka-streams";

/** For what changes letters, which a topic doesn't allow. */
function launchToChange(deployment: Deployment): Launch {
  const launch = launchOf(deployment);
  if (!isInTopic(launch)) return launch;
  throw new Refusal("BAD_REQUEST", `Letters in a topic stay until Kafka deletes them. ${NOT_SENT_AGAIN}`);
}

export function lettersOf(deployment: Deployment): Promise<LettersOverview> {
  const launch = launchOf(deployment);
  return isInTopic(launch) ? overviewOfTopic(launch) : overviewOf(launch.stateFolder, launch.plan);
}

/** Gives a `LettersPage` as JSON text. */
export async function listLetters(
  workers: Workers,
  deployment: Deployment,
  query: PageQuery,
): Promise<string> {
  const launch = launchOf(deployment);
  if (isInTopic(launch)) return stringifyJson(await pageOfTopic(launch, query));
  const { stateFolder } = launch;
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
  const { topology } = launchToChange(deployment);
  await deployment.checkpoint();
  const { selection, mending } = settled(await lettersOf(deployment), "send", input);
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
  const request = await storeRequest(launchToChange(deployment), action, input, actor.by);
  deployment.audit(actor, `letters.${action}`, `Request ${request.id}`);
  await deployment.announceLetters();
  return { request: request.id };
}

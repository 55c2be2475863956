// What the runner reads of a deployment's letters. It goes by the last checkpoint, so the deployment need not run.

import type { Plan } from "@casement/topology";
import type {
  LetterIndex,
  LettersOverview,
  LettersPage,
  PageQuery,
  RequestOutcome,
} from "../../interface/letters.ts";
import { PAGE_BYTES } from "../../letter-causes.ts";
import { peekAtStore } from "../checkpoints/store.ts";
import { cautionFor, obstacleTo } from "./causes.ts";
import { emptyIndex, filesIn, lettersFolder, readRequests, totalOf } from "./files.ts";
import { causesIn, select } from "./selection.ts";
import { emptyTally } from "./tally.ts";

export async function indexIn(stateFolder: string): Promise<LetterIndex> {
  return (await peekAtStore(stateFolder)).checkpoint?.letters ?? emptyIndex();
}

export async function overviewOf(stateFolder: string, plan: Plan): Promise<LettersOverview> {
  // First, as a request's file goes only after a checkpoint has its outcome.
  const requests = readRequests(lettersFolder(stateFolder));
  const index = await indexIn(stateFolder);
  const waiting = requests
    .filter(({ id }) => !index.outcomes.some((outcome) => outcome.id === id))
    .map(({ id, action, by, at }): RequestOutcome => {
      return { id, action, by, at, state: "waiting", problem: null, ...emptyTally() };
    });
  const causes = index.causes.map((cause) => {
    const { pattern: _pattern, source: _source, input: _input, files, ...shown } = cause;
    return {
      ...shown,
      waiting: totalOf(files, "count"),
      obstacle: obstacleTo(cause, plan),
      caution: cautionFor(cause, plan),
    };
  });
  return {
    waiting: totalOf(filesIn(index), "count"),
    pushedOut: index.pushedOut,
    bytes: totalOf(filesIn(index), "bytes"),
    budgetBytes: plan.deploy.deadLettersMb * 2 ** 20,
    upTo: index.lastId,
    causes: causes.sort((a, b) => b.waiting - a.waiting),
    requests: [...waiting.reverse(), ...index.outcomes],
  };
}

export function pageOf(stateFolder: string, index: LetterIndex, query: PageQuery): LettersPage {
  const letters: LettersPage["letters"] = [];
  let bytes = 0;
  for (const found of select(lettersFolder(stateFolder), causesIn(index.causes, query), query, query.after)) {
    if (found === null) continue;
    if (letters.length >= query.limit || bytes > PAGE_BYTES)
      return { letters, next: letters.at(-1)?.id ?? null };
    const { cause, letter } = found;
    letters.push({ ...letter, cause: cause.id, node: cause.node, reason: cause.reason });
    bytes += letter.content.text.length + (letter.original?.length ?? 0);
  }
  return { letters, next: null };
}

import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "@casement/topology";
import type { DeploymentStatus } from "../../control/deployments/status/status.ts";
import type { SendingInput } from "../../control/letters/schemas.ts";
import type {
  LettersOverview,
  LettersPage,
  RequestOutcome,
  Selection,
  SendingTrial,
  Tally,
} from "../../engines/interface/letters.ts";
import { plural } from "../../platform/counts.ts";
import { CasementError, InputError } from "../../platform/errors.ts";
import { printable, printableJson } from "../../platform/printable.ts";
import { callRunner } from "./client.ts";
import type { StateLetters } from "./letters-in-state.ts";
import type { RemoteOptions } from "./options.ts";

export interface LetterOptions extends RemoteOptions, Pick<Selection, "contains" | "from" | "to"> {
  /** The folder of a `casement run`. The name is then the topology's file. */
  state?: string;
  cause?: number[];
  id?: number[];
  replace?: string[];
  with?: string[];
  regex?: boolean;
  text?: string;
  keyField?: string;
  anyway?: boolean;
  dryRun?: boolean;
  all?: boolean;
  json?: boolean;
}

const POLL_MS = 200;

const pathOf = (name: string, ...rest: string[]): string[] => ["deployments", name, "letters", ...rest];
const letters = (count: number): string => plural(count, "letter");
const print = (line: string): void => console.log(printable(line));

function selectionOf({ cause, id, contains, from, to }: LetterOptions): Selection {
  const all = Object.entries({ causes: cause, ids: id, contains, from, to });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

async function inState(path: string, folder: string): Promise<StateLetters> {
  return (await import("./letters-in-state.ts")).lettersInState(path, folder);
}

async function overviewOf(name: string, options: LetterOptions): Promise<LettersOverview> {
  if (options.state !== undefined) return (await inState(name, options.state)).overview();
  return callRunner(options, "GET", pathOf(name));
}

export async function printCauses(name: string, options: LetterOptions): Promise<void> {
  const overview = await overviewOf(name, options);
  if (options.json) return console.log(printableJson(stringifyJson(overview)));
  for (const { id, node, reason, message, waiting, obstacle, caution } of overview.causes) {
    print(`Cause ${id}: ${letters(waiting)}, ${reason} at "${node}". ${message ?? ""}`.trimEnd());
    if (!overview.topic && (obstacle ?? caution))
      print(`  ${obstacle ? "They can't be sent again. " : ""}${obstacle ?? caution}`);
  }
  if (overview.waiting === 0) print("No dead letters wait.");
  else if (overview.topic)
    print(`They are in the topic ${overview.topic}, and can't be sent again from here.`);
  if (overview.pushedOut > 0) print(`${letters(overview.pushedOut)} had no room in deploy.deadLettersMb.`);
}

export async function printLetters(name: string, options: LetterOptions): Promise<void> {
  const selection = Object.entries(selectionOf(options)).map(([option, value]) => [option, String(value)]);
  const local = options.state === undefined ? null : await inState(name, options.state);
  for (let after: number | null = 0; after !== null; ) {
    const query: Record<string, unknown> = { ...Object.fromEntries(selection), after, limit: 10_000 };
    const page: LettersPage = local
      ? await local.page({ ...selectionOf(options), after, limit: 10_000 })
      : await callRunner({ url: options.url, query }, "GET", pathOf(name, "records"));
    for (const letter of page.letters) console.log(printableJson(stringifyJson(letter)));
    after = page.next;
  }
}

export async function sendLetters(name: string, options: LetterOptions): Promise<void> {
  const { replace = [], with: replacements = [], regex, text, id, keyField, anyway } = options;
  if (replace.length !== replacements.length) throw new InputError("Give one --with for each --replace.");
  if (text !== undefined && id?.length !== 1) throw new InputError("--text needs one letter, named by --id.");
  const sending: SendingInput = {
    ...selectionOf(options),
    replace: replace.map((find, index) => ({ find, with: replacements[index] ?? "", regex })),
    texts: text === undefined ? undefined : id?.map((each) => ({ id: each, text })),
    keyField,
    anyway,
  };
  if (options.cause === undefined) {
    for (const cause of (await overviewOf(name, options)).causes) {
      const why = cause.obstacle ?? (anyway ? null : cause.caution);
      if (why) print(`Cause ${cause.id} is left out${cause.obstacle ? "" : " without --anyway"}. ${why}`);
    }
  }
  if (options.dryRun) {
    if (options.state !== undefined)
      throw new InputError("--dry-run needs a runner, and doesn't go with --state.");
    const trial = await callRunner<SendingTrial>(
      options,
      "POST",
      pathOf(name, "trial"),
      JSON.stringify(sending),
    );
    print(`${letters(trial.taken)} would be sent, ${trial.changed} of them mended.`);
    return reportDrops(trial, "would be");
  }
  const outcome = await carryOut(name, "send", sending, options);
  if (outcome === null) return;
  print(`Sent ${letters(outcome.taken)}.`);
  reportDrops(outcome, "were");
  if (outcome.problem) throw new CasementError(`Some letters were left as they are. ${outcome.problem}`);
}

export async function discardLetters(name: string, options: LetterOptions): Promise<void> {
  const selection = selectionOf(options);
  if (Object.keys(selection).length === 0 && !options.all)
    throw new InputError("Say which letters to discard, or give --all.");
  const outcome = await carryOut(name, "discard", selection, options);
  if (outcome) print(`Discarded ${letters(outcome.taken)}.`);
  if (outcome?.problem) throw new CasementError(`Some letters were left as they are. ${outcome.problem}`);
}

function reportDrops({ droppedAgain, drops }: Tally, verb: string): void {
  if (droppedAgain === 0) return;
  for (const { node, reason, count, details } of drops) {
    const why = details.message ?? (reason === "late" ? "Their windows have closed, and stay so." : "");
    print(`  ${count} ${reason} at "${node}". ${why}`.trimEnd());
  }
  throw new CasementError(`${droppedAgain} of them ${verb} dropped again, and kept as new letters.`);
}

/** Null if the deployment doesn't run, so that the request has to wait. */
async function carryOut(
  name: string,
  action: RequestOutcome["action"],
  input: SendingInput,
  options: LetterOptions,
): Promise<RequestOutcome | null> {
  if (options.state !== undefined) {
    await (await inState(name, options.state)).request(action, input);
    print("The request is stored, and the next `casement run` with this state carries it out first.");
    return null;
  }
  const { request } = await callRunner<{ request: string }>(
    options,
    "POST",
    pathOf(name, action),
    JSON.stringify(input),
  );
  for (;;) {
    const { state } = await callRunner<DeploymentStatus>(options, "GET", ["deployments", name]);
    const { requests } = await callRunner<LettersOverview>(options, "GET", pathOf(name));
    const outcome = requests.find(({ id }) => id === request);
    if (outcome === undefined) throw new CasementError("The request's outcome is no longer known.");
    if (outcome.state === "done") return outcome;
    if (["paused", "stopped", "failed"].includes(state)) {
      print(
        `The deployment's state is ${state}. The request is stored, and is carried out first when it runs.`,
      );
      return null;
    }
    await sleep(POLL_MS);
  }
}

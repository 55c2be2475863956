import type { DeadLetter, DropReason } from "@casement/engine";
import type { JsonObject } from "@casement/topology";

/** Letters that one node dropped for the same reason, with a message that differs only in its quotes and numbers. */
export interface Cause {
  /** That of its first letter. */
  id: number;
  node: string;
  reason: DropReason;
  /** Its first letter's. */
  message: string | null;
  waiting: number;
  /** How many the budget has pushed out. */
  pushedOut: number;
  /** Wall clock. */
  firstAt: number;
  lastAt: number;
  /** Why its letters can't be sent again. */
  obstacle: string | null;
  /** Why sending them may do harm. They are then sent only with `anyway`. */
  caution: string | null;
}

/** A dead letter as it is kept. What all of its cause share is left out. */
export interface KeptLetter extends Omit<DeadLetter, "node" | "input" | "reason"> {
  /** Ascends in the order of the drops. A letter that is dropped again gets a new one. */
  id: number;
  /** Wall clock. */
  at: number;
  /** Its text from before it was first mended. */
  original?: string;
}

/** A letter must fit all that is given. */
export interface Selection {
  causes?: number[];
  ids?: number[];
  /** The highest id. It keeps out what is dropped later, and so also what this very sending drops again. */
  upTo?: number;
  /** In its text or its key. */
  contains?: string;
  /** When it was dropped. `to` is not included. */
  from?: number;
  to?: number;
}

/** What is done to each letter before it is sent, in this order. */
export interface Mending {
  /** New texts for single letters. The replacements leave those alone. */
  texts?: { id: number; text: string }[];
  replace?: { find: string; with: string; regex?: boolean }[];
  /** The field that gives a key to a letter that has none. */
  keyField?: string;
}

export interface LetterRequest {
  id: string;
  action: "send" | "discard";
  by: string;
  at: number;
  selection: Selection;
  mending: Mending;
  anyway: boolean;
}

export interface RepeatedDrop {
  node: string;
  reason: DropReason;
  count: number;
  /** Of the first. */
  details: JsonObject;
}

export interface Tally {
  /** Letters that were sent or discarded. */
  taken: number;
  /** How many of them some node dropped again at once. */
  droppedAgain: number;
  drops: RepeatedDrop[];
}

export interface RequestOutcome extends Tally, Pick<LetterRequest, "id" | "action" | "by" | "at"> {
  state: "waiting" | "begun" | "done";
  /** Why some of the selection was left as it is. */
  problem: string | null;
}

export interface LettersOverview {
  waiting: number;
  pushedOut: number;
  bytes: number;
  budgetBytes: number;
  /** On Kafka Streams: the topic that holds them. They can be neither sent again nor discarded there. */
  topic?: string;
  /** The highest id so far. */
  upTo: number;
  /** The largest first. */
  causes: Cause[];
  /** The latest first. */
  requests: RequestOutcome[];
}

export interface PageQuery extends Selection {
  after: number;
  limit: number;
}

export interface LettersPage {
  letters: (KeptLetter & Pick<Cause, "node" | "reason"> & { cause: number })[];
  /** The `after` of the next page. */
  next: number | null;
}

/** What a sending would do, if it began at the last checkpoint. */
export interface SendingTrial extends Tally {
  /** How many texts the mending changes. */
  changed: number;
  /** The first few that go through, and the first few that don't. */
  examples: { id: number; text: string; drop: Omit<RepeatedDrop, "count"> | null }[];
}

/** The start of a file of letters, which is all of it that counts. */
export type LetterFile = { name: string; bytes: number; count: number; lastId: number };

export type KeptCause = Pick<
  Cause,
  "id" | "node" | "reason" | "message" | "pushedOut" | "firstAt" | "lastAt" | "caution"
> & {
  /** The message without its quotes and numbers. */
  pattern: string;
  /** That its letters were read from. */
  source: string | null;
  input: string | null;
  files: LetterFile[];
};

/** What a checkpoint says of the letters. */
export type LetterIndex = {
  lastId: number;
  pushedOut: number;
  /** How many have ever been sent again, into other nodes than sinks. */
  sent: number;
  causes: KeptCause[];
  outcomes: RequestOutcome[];
};

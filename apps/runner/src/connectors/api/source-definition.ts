import type { LanePosition } from "@casement/engine";
import type { Json, JsonObject, SourcePlan, Spelling } from "@casement/topology";
import type { Resources } from "./context.ts";
import type { LaneProgress, Sample, Source, SourceContext } from "./source.ts";

export type SourceNode<Settings> = SourcePlan & { connector: Settings };

/** A connector as a source. */
export interface SourceDefinition<Settings> {
  traits(node: SourceNode<Settings>): SourceTraits;
  open(node: SourceNode<Settings>, context: SourceContext): Promise<Source>;
  /** Reads some records for the preview. It moves no position and leaves no trace. */
  sample(node: SourceNode<Settings>, resources: Resources, limit: number): Promise<Sample>;
  /**
   * What a sample reads through a connection, from the options of a draft. A viewer may sample it only if a saved
   * topology reads the same. Null if it uses no connection.
   */
  sampleScope(config: JsonObject): string | null;
  /** What it would read before it has caught up. `lanes` is null if it starts afresh. */
  backlog(
    node: SourceNode<Settings>,
    resources: Resources,
    lanes: readonly PartitionProgress[] | null,
  ): Promise<Backlog>;
  /** Where the lanes of a stopped deployment end by now. Null where nothing is measured while it is stopped. */
  measureLanes:
    | ((
        node: SourceNode<Settings>,
        resources: Resources,
        lanes: readonly PartitionProgress[],
        identity: string,
      ) => Promise<(PartitionProgress & { end: number })[]>)
    | null;
  /** For a dead letter that was unreadable: reads its text as the source would. Without one, the text is JSON. */
  textReader?(
    node: SourceNode<Settings>,
    resources: Resources,
    place: { file: string | null; hint: Json },
  ): Promise<TextReader | null>;
  /** What a deployment with this `identity` holds in the other system, and must give up once it is of no more use. */
  claim: {
    /** In words, and the same for sources that share it. */
    name(settings: Settings): string;
    release(settings: Settings, resources: Resources, identity: string): Promise<void>;
  } | null;
  review: SourceReview<Settings>;
}

export type TextReader = (
  text: string,
) => { value: Json; spellings?: readonly Spelling[] } | { fault: string };

/** What follows from a source's options alone. */
export interface SourceTraits {
  /** The file, folder or pattern that it reads. The runner uploads those files, and keeps sinks from writing to them. */
  file: string | null;
  /** Records are posted to it, at an address that is made from its id. */
  takesPosts: boolean;
  /** Null if its input has an end. Otherwise, what to do instead where only input that ends can be read. */
  unbounded: { remedy: string } | null;
  /** A deployment plays this many seconds of its event time a second. Null reads at full speed. */
  replaySpeed: number | null;
  /** Records come whether it reads them or not, and it reads as fast as it can. So one that waits long is trouble. */
  canFallBehind: boolean;
  /**
   * What a fresh start reads from its beginning, and so repeats if an earlier source had the same value of
   * `option`. Null if a fresh start repeats nothing that is stored elsewhere.
   */
  rereads: { option: string; description: string } | null;
  /** Why a later run may not find the same input, as a clause such as "its input is posts". Null if it will. */
  whyTransient: string | null;
  /** It can't give the same records again from a position, so a deployment's history keeps them. */
  isKeptForReruns: boolean;
  /** The option that the editor marks when a sample fails. */
  sampleFault: { field: string; severity: "error" | "warning" } | null;
}

/** A source's part in the review of a deploy. None of it changes anything. */
export interface SourceReview<Settings> {
  /** Throws an `InputError` if it could not start, and another `CasementError` if its system gives no answer. */
  check(node: SourceNode<Settings>, context: CheckContext): Promise<void>;
  /** Whether what it read up to the position with this `hint` has been replaced, so that it can't go on. */
  hasInputChanged(
    node: SourceNode<Settings>,
    resolvePath: Resources["resolvePath"],
    hint: Json,
  ): Promise<boolean>;
  /** Why a reset can't read again all that it has read, as a clause. Null if it can. */
  whyNotRereadable(
    node: SourceNode<Settings>,
    resources: Resources,
    inputChanged: boolean,
  ): Promise<string | null>;
  /** What a reset would lose of the input itself, in whole sentences. Null if nothing. */
  lossOnReset(node: SourceNode<Settings>, lanes: readonly PartitionProgress[]): string | null;
  /** Throws a `CasementError` if the records from a savepoint's positions on are gone. */
  checkSavepoint(
    node: SourceNode<Settings>,
    resources: Resources,
    positions: readonly LanePosition[],
  ): Promise<void>;
}

export interface CheckContext extends Resources {
  /** A version is running, and would be stopped for this one. */
  replacesRunning: boolean;
  /** That version has a node with the very same options. */
  isUnchanged: boolean;
}

export interface PartitionProgress extends LaneProgress {
  partition: number | null;
}

export interface Backlog {
  /** Null where it isn't known, or has no end. */
  amount: number | null;
  /** The amount is near, and not exact. */
  estimated?: true;
  unit: "records" | "bytes";
  /** The timestamp of the oldest waiting record, where it is known. */
  oldest: number | null;
}

import {
  carryState,
  flowOf,
  isStateful,
  type Json,
  type Plan,
  type PlanEdge,
  type PlanNode,
  partsIn,
  type StateChange,
  type StateIdentity,
  settingsDigest,
} from "@casement/topology";
import type { LiveClock } from "../../api/backfill.ts";
import { definitionOf } from "../../operators/registry.ts";
import { parseSnapshot, type SavedNode, type Snapshot, settingsIn } from "../checkpoints/snapshot.ts";
import { isAhead, liveClockOf, whyNoHandover } from "./handover.ts";

/** An edit as it meets a live version's checkpoint: which nodes take rebuilt state, and where their output goes on. */
export class LiveEdit {
  readonly live: Snapshot;
  /** By the ids of the next plan, like all else here. */
  readonly earlier: ReadonlyMap<string, SavedNode>;
  private readonly changes: ReadonlyMap<string, StateChange>;

  /** `reread` are the sources that only fill tables, and whose files have been replaced. */
  constructor(
    snapshot: string,
    private readonly deployed: Plan,
    readonly next: Plan,
    readonly options: { known?: readonly StateIdentity[]; reread?: readonly string[] } = {},
  ) {
    this.live = parseSnapshot(snapshot, options.known);
    const { changes, earlier } = carryState(this.live.nodes, next, options);
    this.earlier = earlier;
    this.changes = new Map(
      changes.flatMap((each) => (each.outcome === "removed" ? [] : [[each.node, each]])),
    );
  }

  keeps(id: string): boolean {
    return (this.changes.get(id)?.outcome ?? "kept") === "kept";
  }

  /** How many records a node has had in the live version. */
  countOf(id: string): number {
    return this.earlier.get(id)?.in ?? 0;
  }

  /** A node that was itself just rebuilt has state, though it has counted no record. */
  hasBeenFed(id: string): boolean {
    return this.countOf(id) > 0 || (this.earlier.get(id)?.journals.some(({ rows }) => rows > 0) ?? false);
  }

  /** The nodes with state of their own that a plain deploy would start with none. */
  get fresh(): string[] {
    return this.next.nodes.filter((node) => this.canTake(node) && !this.keeps(node.id)).map(({ id }) => id);
  }

  /** Those too whose state would be kept, though it is filled otherwise from now on. */
  get edited(): string[] {
    const isEdited = ({ id }: PlanNode) =>
      this.earlier.get(id)?.countedUnder !== settingsDigest(this.next, id);
    return this.next.nodes.filter((node) => this.canTake(node) && isEdited(node)).map(({ id }) => id);
  }

  /**
   * All that must be rebuilt for these to be. A node behind one would count some records twice, by the old results and
   * the new. One in front that starts afresh holds records back, which must not go.
   */
  scopeOf(ids: readonly string[]): string[] {
    const scope = new Set(ids);
    for (let size = -1; size < scope.size; ) {
      size = scope.size;
      const fed = new Set(scope);
      for (const node of this.next.nodes) {
        const isFed = (edge: PlanEdge) => edge.carries === "events" && fed.has(edge.from);
        if (node.inputs.some(isFed)) fed.add(node.id);
        if (this.canTake(node) && rememberedInputs(node).some(isFed)) scope.add(node.id);
      }
      const inFront = this.upstreamOf([...scope]).map(({ id }) => id);
      for (const id of this.fresh) if (inFront.includes(id)) scope.add(id);
    }
    return this.next.nodes.map(({ id }) => id).filter((id) => scope.has(id));
  }

  /** These nodes and all in front of them, upstream first. */
  upstreamOf(ids: readonly string[]): PlanNode[] {
    const reached = new Set(ids);
    for (const node of this.next.nodes.toReversed()) {
      if (reached.has(node.id)) for (const { from } of node.inputs) reached.add(from);
    }
    return this.next.nodes.filter(({ id }) => reached.has(id));
  }

  /** Why these nodes can't take over with rebuilt state, however far the input reaches, as a clause. Null if they can. */
  obstacleTo(scope: readonly string[]): string | null {
    for (const node of this.upstreamOf(scope)) {
      const name = `"${node.id}"`;
      if (node.type === "source" && !this.keeps(node.id) && !onlyFillsTables(node))
        return `${name} doesn't go on with the input that has been read`;
      if (node.type === "sink") return `what ${name} has refused is known only to a version that sends to it`;
      if (node.type === "changes" && this.changes.get(node.id)?.rebuilds)
        return `${name} will tell how its table has changed, and that would count twice`;
      const old = this.deployedAs(node.id);
      if (!old || this.savedClockOf(node.id) === null) continue;
      if (old.fingerprint !== this.earlier.get(node.id)?.fingerprint)
        return "the running version has not taken a checkpoint yet";
      const why = whyNoHandover(old, node);
      if (why !== null) return `at ${name}, ${why}`;
    }
    return null;
  }

  /** For `Engine.followClocks`: those of these nodes, and of all in front of them. */
  clocksOf(ids: readonly string[]): LiveClock[] {
    return this.upstreamOf(ids).flatMap((node) => {
      const [old, saved] = [this.deployedAs(node.id), this.savedClockOf(node.id)];
      return (old && saved !== null && liveClockOf(old, node, saved)) || [];
    });
  }

  /** A node that has closed something in the follower which the live version has yet to give. */
  findAhead(scope: readonly string[], followerSnapshot: string): string | undefined {
    const follower = parseSnapshot(followerSnapshot);
    return this.clocksOf(scope).find((live) => {
      const node = this.next.nodes.find(({ id }) => id === live.node);
      const saved = follower.nodes.find(({ id }) => id === live.node);
      return node && saved && isAhead(node, clockIn(saved), live);
    })?.node;
  }

  /** A lookup table whose source is read again anyway needs no rebuild. */
  private canTake(node: PlanNode): boolean {
    const inputs = rememberedInputs(node);
    if (inputs.length === 0) return false;
    const { isRebuilt } = definitionOf(node).savedState ?? {};
    if (isRebuilt) return isRebuilt(this.earlier.get(node.id)?.journals.some(({ rows }) => rows > 0) ?? true);
    if (flowOf(node).clock !== null) return true;
    const sources = this.upstreamOf(inputs.map(({ from }) => from)).filter(({ type }) => type === "source");
    return !sources.every((source) => onlyFillsTables(source) && !this.keeps(source.id));
  }

  private deployedAs(id: string): PlanNode | undefined {
    return this.deployed.nodes.find((node) => node.id === this.earlier.get(id)?.id);
  }

  private savedClockOf(id: string): Json {
    const saved = this.earlier.get(id);
    return saved ? clockIn(saved) : null;
  }
}

/** The edges whose events stay in a node's state. What is made from a table is made again, and a lookup leaves nothing. */
export function rememberedInputs(node: PlanNode): PlanEdge[] {
  if (!isStateful(node)) return [];
  const { keyedInputs, clock } = flowOf(node);
  const table = clock === null ? keyedInputs.find((input) => input.table) : undefined;
  return node.inputs.filter(
    ({ carries, toPort }) => carries === "events" && toPort === (table?.port ?? toPort),
  );
}

export function onlyFillsTables({ type, fingerprint }: PlanNode): boolean {
  return type === "source" && "tables" in partsIn(fingerprint);
}

export function clockIn(saved: SavedNode): Json {
  return definitionOf(saved).savedState?.clockIn(saved.state, settingsIn(saved)) ?? null;
}

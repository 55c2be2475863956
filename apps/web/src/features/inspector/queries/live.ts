import type {
  InspectionAnswer,
  InspectionQuery,
  ResultQuery,
  TraceAnswer,
  TracePage,
  TraceQuery,
} from "@casement/engine";
import type { DeploymentStatus } from "@casement/runner/api";
import { checkTopology, type Plan } from "@casement/topology";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { api } from "../../../api/index.ts";
import type { RerunHandle, RerunWatcher } from "../../../model/inspection/rerun.ts";
import type { Subject } from "../../../model/inspection/subject.ts";
import { restoreNumbers, restoreTraceNumbers } from "./wire-numbers.ts";

/** While records flow, panels ask as often as their rest allows. Otherwise they ask when the status changes. */
const TICK_MS = 40;
const FLOWING_FOR_MS = 1000;
const SHORTEST_REST_MS = 80;
const LONGEST_REST_MS = 1000;

function restoring<Answer extends TraceAnswer | TracePage>(
  watcher: RerunWatcher<Answer>,
): RerunWatcher<Answer> {
  return {
    ...watcher,
    onData(update) {
      if (update.state === "done") restoreTraceNumbers(update.answer);
      watcher.onData(update);
    },
  };
}

/** A deployment as the panels see it. Each waits for its answer before it asks again, so none piles up. */
export class LiveSubject implements Subject {
  readonly mode = "live";
  readonly #id: string;
  readonly #listeners = new Set<() => void>();
  #read = 0;
  #flowedAt = Number.NEGATIVE_INFINITY;

  constructor(id: string) {
    this.#id = id;
  }

  async inspect<Query extends InspectionQuery>(
    query: Query,
    signal?: AbortSignal,
  ): Promise<InspectionAnswer<Query>> {
    const answer = await api.deployments.inspect.query({ id: this.#id, query }, { signal });
    return restoreNumbers(query, answer as InspectionAnswer<Query>);
  }

  trace(query: TraceQuery, watcher: RerunWatcher<TraceAnswer>): RerunHandle {
    return api.reruns.trace.subscribe({ id: this.#id, query }, restoring(watcher));
  }

  tracedRecords(query: ResultQuery, watcher: RerunWatcher<TracePage>): RerunHandle {
    return api.reruns.tracedRecords.subscribe({ id: this.#id, query }, restoring(watcher));
  }

  tracedTest(query: ResultQuery, watcher: RerunWatcher<string>): RerunHandle {
    return api.reruns.tracedTest.subscribe({ id: this.#id, query }, watcher);
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A deployment rations its own time for queries. This rest spares the page and the runner. */
  restMs(tookMs: number): number {
    return Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, tookMs));
  }

  report(status: DeploymentStatus): void {
    const read = status.metrics?.read ?? 0;
    if (read !== this.#read) this.#flowedAt = performance.now();
    this.#read = read;
    this.notify();
  }

  /** An idle timer can close a window with no record and no change of status, so a quiet one ticks slowly. */
  startTicking(): () => void {
    const timers = [
      setInterval(() => performance.now() - this.#flowedAt < FLOWING_FOR_MS && this.notify(), TICK_MS),
      setInterval(() => this.notify(), FLOWING_FOR_MS),
    ];
    return () => timers.forEach(clearInterval);
  }

  notify(): void {
    for (const listener of this.#listeners) listener();
  }
}

export function useLiveSubject(status: DeploymentStatus): Subject {
  const subject = useMemo(() => new LiveSubject(status.id), [status.id]);
  const moving = status.state === "running" || status.state === "outage";
  useEffect(() => subject.report(status), [subject, status]);
  useEffect(() => (moving ? subject.startTicking() : undefined), [subject, moving]);
  return subject;
}

/** The plan of the version that is deployed, which the draft may have left behind. */
export function useDeployedPlan({ id, version }: DeploymentStatus): {
  plan: Plan | null;
  error: Error | null;
} {
  const { data, error } = useQuery({
    queryKey: ["deployed plan", id, version.number],
    queryFn: async () =>
      checkTopology((await api.versions.get.query({ id, version: version.number })).topology).plan,
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
  });
  return { plan: data ?? null, error };
}

import type { InspectionAnswer, InspectionQuery } from "@casement/engine";
import { Refresher } from "../../../model/inspection/refresher.ts";
import { LiveSubject } from "../queries/live.ts";

const PATIENCE_MS = 15_000;
const RETRY_MS = 3000;
/** A board that is slow to work out rests this many times as long as it took, which spares the deployment. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 5000;

/** A deployment as one sink's tiles see it. They ask only when the sink has had something, and all at once, so that they agree. */
export class SinkSubject extends LiveSubject {
  #revision: string | null = null;
  #retry: ReturnType<typeof setTimeout> | undefined;
  readonly #asked = new Set<Promise<unknown>>();
  readonly #rounds = new Refresher(async () => {
    const began = performance.now();
    this.notify();
    await Promise.allSettled(this.#asked);
    return Math.min(LONGEST_REST_MS, REST_FACTOR * (performance.now() - began));
  });

  /** `revision` stands for all that the answers depend on. */
  reach(revision: string): void {
    if (this.#revision !== null && this.#revision !== revision) this.#rounds.soon();
    this.#revision = revision;
  }

  override async inspect<Query extends InspectionQuery>(query: Query): Promise<InspectionAnswer<Query>> {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const answer = super.inspect(query, patience);
    this.#asked.add(answer);
    try {
      return await answer;
    } catch (error) {
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.#rounds.soon(), RETRY_MS);
      throw patience.aborted ? new Error("The deployment is too busy to answer.") : error;
    } finally {
      this.#asked.delete(answer);
    }
  }

  /** The rounds have the rest. */
  override restMs(): number {
    return 0;
  }
}

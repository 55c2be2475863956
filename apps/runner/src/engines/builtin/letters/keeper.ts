import type { DeadLetter } from "@casement/engine";
import { type Plan, stringifyJson } from "@casement/topology";
import { storageError } from "../../../platform/state-errors.ts";
import type { KeptCause, KeptLetter, LetterIndex } from "../../interface/letters.ts";
import { causeOf } from "../../letter-causes.ts";
import { carryCauses } from "./causes.ts";
import { emptyIndex, filesIn, lettersFolder, totalOf } from "./files.ts";
import { Shelf } from "./shelf.ts";

const MOST_UNWRITTEN_BYTES = 256 * 1024;

/** Stores what one session drops. Until something is, it does nothing. */
export class LetterKeeper {
  readonly folder: string;
  readonly index = emptyIndex();
  readonly shelf: Shelf;
  /** For a letter that is being sent: gives the text that it first had, if it was mended. */
  onRepeat: ((letter: DeadLetter) => string | undefined) | null = null;
  readonly #budgetBytes: number;
  readonly #unwritten = new Map<KeptCause, string[]>();
  #unwrittenBytes = 0;

  constructor(
    stateFolder: string,
    private readonly plan: Plan,
  ) {
    this.folder = lettersFolder(stateFolder);
    this.#budgetBytes = plan.deploy.deadLettersMb * 2 ** 20;
    this.shelf = new Shelf(this.folder, this.index, this.#budgetBytes);
  }

  /** Null if none are to be kept, so that the engine need not make them. */
  get onDrop(): ((letter: DeadLetter) => void) | null {
    return this.#budgetBytes === 0 ? null : (letter) => this.#add(letter);
  }

  get waiting(): number {
    return totalOf(filesIn(this.index), "count");
  }

  /** Call it once the engine is restored, and before it moves. */
  begin(saved: LetterIndex | undefined, savedIds: ReadonlyMap<string, string>): void {
    Object.assign(this.index, structuredClone(saved));
    carryCauses(this.index, this.plan, savedIds);
    this.#guarded(() => this.shelf.open());
  }

  /** For the checkpoint that the engine has just taken. It is on disk once `shelf.sync` is done. */
  save(): LetterIndex | undefined {
    const { index } = this;
    if (index.lastId === 0 && index.outcomes.length === 0) return undefined;
    this.#write();
    this.#guarded(() => this.shelf.settle());
    index.causes = index.causes.filter(({ files }) => files.length > 0);
    return structuredClone(index);
  }

  #add(letter: DeadLetter): void {
    const { key, timestamp, origin, details, content } = letter;
    const [id, at] = [++this.index.lastId, Date.now()];
    const kept: KeptLetter = { id, at, key, timestamp, origin, details, content };
    const original = this.onRepeat?.(letter);
    if (original !== undefined) kept.original = original;
    const cause = causeOf(this.index, letter, id, at);
    cause.lastAt = at;

    const line = stringifyJson(kept);
    // It would push out all others, and then itself.
    if (line.length > this.#budgetBytes / 2) this.shelf.countLost(cause, 1);
    else this.#queue(cause, line);
  }

  #queue(cause: KeptCause, line: string): void {
    const lines = this.#unwritten.get(cause);
    if (lines) lines.push(line);
    else this.#unwritten.set(cause, [line]);
    this.#unwrittenBytes += line.length;
    if (this.#unwrittenBytes < Math.min(MOST_UNWRITTEN_BYTES, this.shelf.fileBytes)) return;
    this.#write();
    this.#guarded(() => this.shelf.trim());
  }

  #write(): void {
    for (const [cause, lines] of this.#unwritten) this.shelf.append(cause, lines);
    this.#unwritten.clear();
    this.#unwrittenBytes = 0;
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      throw storageError(this.folder, error);
    }
  }
}

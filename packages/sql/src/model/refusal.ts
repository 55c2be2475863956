/** SQL that is wrong, or that can't be drawn with its meaning intact. */
export class Refusal extends Error {
  /** Where the parser found the culprit, in its own count of UTF-8 bytes. */
  readonly location: number;
  /** The nearest thing that works. */
  readonly remedy: string;

  constructor(location: number, cause: string, remedy: string) {
    super(cause);
    this.location = location;
    this.remedy = remedy;
  }
}

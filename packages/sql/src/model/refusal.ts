/** SQL that is wrong, or that can't be drawn with its meaning intact. */
export class Refusal extends Error {
  /** Where the culprit starts in the text. */
  readonly location: number;
  /** The nearest thing that works. */
  readonly remedy: string;

  constructor(location: number, cause: string, remedy: string) {
    super(cause);
    this.location = location;
    this.remedy = remedy;
  }
}

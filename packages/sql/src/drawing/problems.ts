import type { TextRange } from "../model/range.ts";
import type { SqlProblem } from "./api.ts";

const MAX_PROBLEMS = 100;

/** Collects problems, each at the token that it is about. */
export class Problems {
  readonly #text: string;
  readonly #found = new Map<string, Omit<SqlProblem, "line" | "column">>();
  #ends = new Map<number, number>();

  constructor(text: string) {
    this.#text = text;
  }

  useTokens(tokens: TextRange[]): void {
    this.#ends = new Map(tokens.map(({ from, to }) => [from, to]));
  }

  add(from: number, problem: Pick<SqlProblem, "severity" | "message" | "remedy" | "node">): void {
    const to = this.#ends.get(from) ?? Math.min(from + 1, this.#text.length);
    this.#found.set(`${from} ${problem.message}`, { ...problem, from, to });
  }

  get hasError(): boolean {
    return [...this.#found.values()].some(({ severity }) => severity === "error");
  }

  list(): SqlProblem[] {
    const rank = ({ severity }: Pick<SqlProblem, "severity">) => Number(severity !== "error");
    const sorted = [...this.#found.values()].sort((a, b) => rank(a) - rank(b) || a.from - b.from);
    return sorted.slice(0, MAX_PROBLEMS).map((problem) => {
      const lines = this.#text.slice(0, problem.from).split(/\r\n?|\n/);
      return { ...problem, line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1 };
    });
  }
}

/** One line: `error: line 3, column 8: ... remedy`. */
export function formatSqlProblem({ severity, line, column, message, remedy }: SqlProblem): string {
  return `${severity}: line ${line}, column ${column}: ${message} ${remedy}`;
}

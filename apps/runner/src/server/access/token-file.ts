import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { TokenStore } from "./token-store.ts";
import { tokensIn } from "./tokens.ts";

const INTERVAL_MS = 400;

/**
 * Follows the edits of the file given as --tokens, until what it gives is called. It reads by the path, since editors
 * and mounted secrets replace a file, and takes only a text that it has read twice, so never one that is half written.
 */
export function followTokenFile(path: string, tokens: TokenStore, log: Log): () => void {
  // A pipe can be read only once.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return () => {};
  let lastRead: string | undefined;
  let taken: string | undefined;

  async function look(): Promise<void> {
    const text = await readFile(path, "utf8");
    const isSettled = text === lastRead;
    lastRead = text;
    if (!isSettled) return;
    if (text !== taken) tokens.replaceGiven(tokensIn(text, path));
    taken = text;
    tokens.fileProblem = null;
  }

  function report(error: unknown): void {
    const problem = `The tokens file can't be used, so its earlier tokens still hold. ${messageOf(error)}`;
    if (problem !== tokens.fileProblem) log.error(problem);
    tokens.fileProblem = problem;
  }

  const timer = setInterval(() => look().catch(report), INTERVAL_MS);
  return () => clearInterval(timer);
}

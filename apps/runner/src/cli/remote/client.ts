import { pipeline } from "node:stream/promises";
import { isJsonObject, parseJson } from "@casement/topology";
import { type Dispatcher, request } from "undici";
import { CasementError, InputError, messageOf } from "../../platform/errors.ts";
import type { RemoteOptions } from "./options.ts";

type Target = RemoteOptions & { query?: Dispatcher.RequestOptions["query"] };
type Body = Dispatcher.RequestOptions["body"];

const tokenOf = (): string | undefined => process.env.CASEMENT_TOKEN?.trim();

/** Calls a runner's HTTP API. A refusal becomes an error, unless it has an `outcome` for the caller to read. */
export async function callRunner<Reply>(
  target: Target,
  method: Dispatcher.HttpMethod,
  path: string[],
  body?: Body,
): Promise<Reply> {
  return replyOf<Reply>(target, await send(target, method, path, body));
}

/** Copies what a route gives as a file to standard output. Gives the reply's headers. */
export async function printDownload(
  target: Target,
  path: string[],
): Promise<Dispatcher.ResponseData["headers"]> {
  const response = await send(target, "GET", path);
  if (response.statusCode >= 300 || !response.headers["content-disposition"]) {
    await replyOf(target, response);
    throw new CasementError(`${target.url} gave no file. Check the --url.`);
  }
  await pipeline(response.body, process.stdout, { end: false }).catch((error: unknown) => {
    throw new CasementError(`The download broke off: ${messageOf(error)}.`);
  });
  return response.headers;
}

function send(
  { url, query, via = "command" }: Target,
  method: Dispatcher.HttpMethod,
  path: string[],
  body?: Body,
): Promise<Dispatcher.ResponseData> {
  const token = tokenOf();
  const address = `${url}/api/v1/${path.map(encodeURIComponent).join("/")}`;
  const headers = { "user-agent": `casement-${via}`, ...(token && { authorization: `Bearer ${token}` }) };
  const given = query && Object.fromEntries(Object.entries(query).filter(([, value]) => value !== undefined));
  // A trace may wait its turn and then take minutes.
  return request(address, { method, body, headers, query: given, headersTimeout: 0 }).catch(unreachable(url));
}

const unreachable =
  (url: string) =>
  (error: unknown): never => {
    throw new CasementError(
      `Can't reach a runner at ${url} (${messageOf(error)}). Start one with \`casement serve\`, or give its --url.`,
    );
  };

async function replyOf<Reply>(
  { url }: Target,
  { statusCode: status, body }: Dispatcher.ResponseData,
): Promise<Reply> {
  const text = await body.text().catch(unreachable(url));
  const reply = readReply(text);
  const refusal = isJsonObject(reply) && typeof reply.error === "string" ? reply : null;
  if (reply === null || (status >= 300 && refusal === null)) {
    throw new CasementError(`${url} answered ${status}, and not as a runner does. Check the --url.`);
  }
  if (refusal === null || "outcome" in refusal) return reply as Reply;
  if (status === 401) {
    const fault = tokenOf()
      ? "doesn't know the token in CASEMENT_TOKEN"
      : "needs a token. Set CASEMENT_TOKEN";
    throw new CasementError(`The runner at ${url} ${fault}.`);
  }
  throw new (status === 400 || status === 404 ? InputError : CasementError)(String(refusal.error));
}

function readReply(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return null;
  }
}

import { isJsonObject, parseJson } from "@casement/topology";
import { type Dispatcher, request } from "undici";
import { CasementError, InputError, messageOf } from "../../platform/errors.ts";
import type { RemoteOptions } from "./options.ts";

/** Calls a runner's HTTP API. A refusal becomes an error, unless it has an `outcome` for the caller to read. */
export async function callRunner<Reply>(
  { url, query, via = "command" }: RemoteOptions & { query?: Dispatcher.RequestOptions["query"] },
  method: Dispatcher.HttpMethod,
  path: string[],
  body?: Dispatcher.RequestOptions["body"],
): Promise<Reply> {
  const token = process.env.CASEMENT_TOKEN?.trim();
  const address = `${url}/api/v1/${path.map(encodeURIComponent).join("/")}`;
  let status: number;
  let text: string;
  try {
    const headers = { "user-agent": `casement-${via}`, ...(token && { authorization: `Bearer ${token}` }) };
    const given =
      query && Object.fromEntries(Object.entries(query).filter(([, value]) => value !== undefined));
    // A trace may wait its turn and then take minutes.
    const response = await request(address, { method, body, headers, query: given, headersTimeout: 0 });
    status = response.statusCode;
    text = await response.body.text();
  } catch (error) {
    throw new CasementError(
      `Can't reach a runner at ${url} (${messageOf(error)}). Start one with \`casement serve\`, or give its --url.`,
    );
  }

  const reply = readReply(text);
  const refusal = isJsonObject(reply) && typeof reply.error === "string" ? reply : null;
  if (reply === null || (status >= 300 && refusal === null)) {
    throw new CasementError(`${url} answered ${status}, and not as a runner does. Check the --url.`);
  }
  if (refusal === null || "outcome" in refusal) return reply as Reply;
  if (status === 401) {
    const fault = token ? "doesn't know the token in CASEMENT_TOKEN" : "needs a token. Set CASEMENT_TOKEN";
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

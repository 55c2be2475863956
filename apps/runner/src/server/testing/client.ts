import { parseJson, stringifyJson } from "@casement/topology";
import { createTRPCClient, createWSClient, httpBatchLink, wsLink } from "@trpc/client";
import { WebSocket } from "ws";
import type { AppRouter } from "../../routers/index.ts";

const transformer = {
  serialize: (value) => (value === undefined ? undefined : stringifyJson(value)),
  deserialize: (text) => (typeof text === "string" ? parseJson(text) : undefined),
};

export const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

export function httpClient(url, token) {
  const link = httpBatchLink({
    url: `${url}/trpc`,
    transformer,
    headers: bearer(token),
    methodOverride: "POST",
  });
  return createTRPCClient<AppRouter>({ links: [link] });
}

/** As the app connects. `sockets` holds every socket that it has opened, the newest last. */
export function socketClient(url, token) {
  const sockets = [];
  class Socket extends WebSocket {
    constructor(address) {
      super(address, { headers: bearer(token) });
      sockets.push(this);
    }
  }
  const client = createWSClient({
    url: `${url.replace("http", "ws")}/trpc`,
    WebSocket: Socket,
    retryDelayMs: () => 50,
  });
  const api = createTRPCClient<AppRouter>({ links: [wsLink({ client, transformer })] });
  return { api, sockets, close: () => client.close() };
}

import { once } from "node:events";
import { parseSetCookie } from "cookie";
import { WebSocket } from "ws";

/** As much of a browser as signing in takes: it keeps cookies by host, and follows redirects. */
export function browser(runnerUrl) {
  const jars = new Map();
  const jarOf = (url) => {
    const { host } = new URL(url);
    if (!jars.has(host)) jars.set(host, new Map());
    return jars.get(host);
  };
  const cookie = (url = runnerUrl) => [...jarOf(url)].map((pair) => pair.join("=")).join("; ");

  async function send(path, init = {}) {
    const url = new URL(path, runnerUrl);
    const reply = await fetch(url, {
      ...init,
      redirect: "manual",
      headers: { ...init.headers, cookie: cookie(url) },
    });
    for (const { name, value } of reply.headers
      .getSetCookie()
      .map((line) => parseSetCookie(line, { decode: String }))) {
      if (value) jarOf(url).set(name, value);
      else jarOf(url).delete(name);
    }
    return reply;
  }

  /** Gives the address that it comes to, or the first for which `stopsAt` holds. */
  async function visit(path, stopsAt = () => false) {
    const url = new URL(path, runnerUrl);
    const next = stopsAt(url) ? null : (await send(url)).headers.get("location");
    return next === null ? url : visit(new URL(next, url), stopsAt);
  }

  return {
    send,
    visit,
    cookie,
    user: async () => (await (await send("/api/session")).json()).user,
    signInWith: (token) =>
      send("/api/session", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ token }),
      }),
    /** At the provider of the test kit. */
    async signInAs(account, { to = "/", stopsAt } = {}) {
      const form = await visit(`/api/session/oidc?${new URLSearchParams({ to })}`);
      return visit(`${form}?as=${account}`, stopsAt);
    },
    async openSocket(headers = { cookie: cookie() }) {
      const socket = new WebSocket(`${runnerUrl.replace("http", "ws")}/trpc`, { headers });
      await once(socket, "open");
      return socket;
    },
  };
}

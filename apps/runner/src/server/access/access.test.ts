import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chain, node } from "@casement/test-kit";
import { bearer, httpClient } from "@casement/test-kit/runner";
import { tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { appRouter } from "../routers/index.ts";
import { EDITOR, lower, refusal, startRunner, tokens, VIEWER } from "../testing/runner.ts";
import { postedCounts } from "../testing/topologies.ts";
import { checkOrigin } from "./origins.ts";
import { parseTokens } from "./tokens.ts";

/** The HTTP status with which the runner answers a WebSocket handshake. */
function handshake(url, headers) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(`${url.replace("http", "ws")}/trpc`, { headers });
    socket.on("error", reject);
    socket.on("unexpected-response", (_, response) => resolve(response.resume().statusCode));
    socket.on("open", () => {
      resolve(101);
      socket.close();
    });
  });
}

const signIn = (http, token, headers = {}) =>
  http("POST", "/api/session", {
    body: JSON.stringify({ token }),
    headers: { "content-type": "application/json", ...headers },
  });

const cookieOf = (reply) => reply.headers["set-cookie"].split(";")[0];

test("refuses a foreign Host or Origin, on the WebSocket too", async () => {
  const { http, url } = await startRunner();
  for (const [headers, allowed] of [
    [{}, true],
    [{ origin: url }, true],
    [{ host: "localhost:8080", origin: "http://localhost:8080" }, true],
    [{ host: "rebound.example" }, false],
    [{ host: "127.0.0.1.example.com" }, false],
    [{ origin: "https://other.example" }, false],
    [{ origin: "http://127.0.0.1:1" }, false],
    [{ origin: "null" }, false],
    [{ "x-forwarded-for": "192.0.2.1" }, false],
  ]) {
    const statuses = [
      (await http("GET", "/trpc/topologies.list", { headers })).status,
      await handshake(url, headers),
    ];
    expect(statuses, JSON.stringify(headers)).toEqual(allowed ? [200, 101] : [403, 403]);
  }
});

test("on an outside address, answers to addresses and its public name only", () => {
  const reach = { host: "0.0.0.0", publicUrl: new URL("https://casement.example") };
  for (const host of ["192.0.2.7:4680", "[2001:db8::1]", "casement.example"]) {
    expect(() => checkOrigin({ host }, reach)).not.toThrow();
  }
  expect(() => checkOrigin({ host: "rebound.example" }, reach)).toThrow("--public-url");
});

test("won't start without tokens where others could reach it", async () => {
  await expect(startRunner({ host: "0.0.0.0" })).rejects.toThrow("needs tokens");
  await expect(startRunner({ publicUrl: new URL("https://casement.example") })).rejects.toThrow(
    "needs tokens",
  );
});

test("guards every procedure, and lets a viewer change nothing", async () => {
  // Each procedure is asked without a token, and there are more of them than a stranger has tries.
  lower("failedSignInsPerMinute", 1000);
  const { http, url, connect } = await startRunner({ tokens });
  const viewer = connect(VIEWER).api;
  const procedures = Object.entries(appRouter._def.procedures);
  expect(procedures.length).toBeGreaterThan(30);
  // These take a POST only because a topology doesn't fit in a URL.
  const readingMutations = ["samples.take", "streams.project"];

  for (const [path, { _def }] of procedures) {
    expect((await http("GET", `/trpc/${path}`, { headers: {} })).status, path).toBe(401);
    if (_def.type !== "mutation" || readingMutations.includes(path)) continue;
    for (const client of [viewer, httpClient(url, VIEWER)]) {
      const call = path.split(".").reduce((parent, name) => parent[name], client);
      await expect(call.mutate({}), path).rejects.toMatchObject(refusal("FORBIDDEN"));
    }
  }
  expect(await viewer.topologies.list.query()).toEqual([]);
  await expect(viewer.deployments.httpSource.query({})).rejects.toMatchObject(refusal("FORBIDDEN"));
  expect(await handshake(url, {})).toBe(401);
  expect(await handshake(url, bearer("x".repeat(30)))).toBe(401);
});

test("guards every HTTP route", async () => {
  const { http } = await startRunner({ tokens });
  const statusOf = async (route, token) =>
    (await http(...route.split(" "), { headers: bearer(token) })).status;
  const reading = ["/metrics", "/api/v1/deployments", "/api/v1/files/a", "/api/v1/deployments/a"]
    .concat(
      "/api/v1/deployments/a/windows/b",
      "/api/v1/deployments/a/tables/b",
      "/api/v1/deployments/a/rows/b",
    )
    .map((path) => `GET ${path}`);
  const changing = ["", "/a/pause", "/a/resume", "/a/stop", "/a/letters/send", "/a/letters/discard"]
    .map((path) => `POST /api/v1/deployments${path}`)
    .concat("PUT /api/v1/files/a", "GET /api/v1/deployments/a/sources/b");

  for (const route of [...reading, ...changing]) expect(await statusOf(route), route).toBe(401);
  for (const route of reading) expect(await statusOf(route, VIEWER), route).toBeOneOf([200, 404]);
  for (const route of changing) expect(await statusOf(route, VIEWER), route).toBe(403);
  expect(await statusOf("POST /api/v1/deployments/a/sources/b", EDITOR)).toBe(401);
  expect(await statusOf("GET /healthz")).toBe(200);
});

test("a viewer can sample only the topics that a saved topology reads", async () => {
  const { url, create } = await startRunner({ tokens });
  const reading = (topic) => chain(node("in", "source", { connector: "kafka", topic }));
  const take = (topic) => httpClient(url, VIEWER).samples.take.mutate({ topology: reading(topic) });
  await create(reading("orders"));
  expect(await take("orders")).toMatchObject([{ error: expect.stringContaining("no connection") }]);
  await expect(take("salaries")).rejects.toMatchObject(refusal("FORBIDDEN"));
});

test("signs a browser in with a cookie that is not the token", async () => {
  const { http, url } = await startRunner({ tokens });
  expect((await http("GET", "/api/session", { headers: {} })).json()).toEqual({
    needsSignIn: true,
    user: null,
  });
  expect((await signIn(http, "wrong")).status).toBe(401);

  const reply = await signIn(http, VIEWER);
  const headers = { cookie: `other=1; ${cookieOf(reply)}` };
  expect(reply.headers["set-cookie"]).toMatch(/HttpOnly; SameSite=Strict$/);
  expect(headers.cookie).not.toContain(VIEWER);
  expect((await http("GET", "/api/session", { headers })).json().user).toEqual({
    name: "wallboard",
    role: "viewer",
  });
  expect(await handshake(url, headers)).toBe(101);
  expect((await http("DELETE", "/api/session", { headers })).headers["set-cookie"]).toContain("Max-Age=0");
});

test("signing out ends that session and its sockets, also after a restart, and no other", async () => {
  const first = await startRunner({ tokens });
  const browser = async () => {
    const headers = { cookie: cookieOf(await signIn(first.http, EDITOR)) };
    const socket = new WebSocket(`${first.url.replace("http", "ws")}/trpc`, { headers });
    await once(socket, "open");
    return { headers, socket };
  };
  const [leaving, staying] = await Promise.all([browser(), browser()]);
  const statuses = ({ http }) =>
    Promise.all(
      [leaving, staying].map(
        async ({ headers }) => (await http("GET", "/api/v1/deployments", { headers })).status,
      ),
    );

  const closed = once(leaving.socket, "close");
  await first.http("DELETE", "/api/session", { headers: leaving.headers });
  await closed;
  expect(await statuses(first)).toEqual([401, 200]);
  expect(await handshake(first.url, leaving.headers)).toBe(401);
  expect(staying.socket.readyState).toBe(WebSocket.OPEN);

  await first.close();
  expect(await statuses(await startRunner({ tokens, data: first.data }))).toEqual([401, 200]);
});

test("works behind a proxy that ends TLS, whether or not it passes the Host on", async () => {
  const { http, url } = await startRunner({ tokens, publicUrl: new URL("https://casement.example") });
  for (const host of ["casement.example", new URL(url).host]) {
    const proxied = { host, origin: "https://casement.example", "x-forwarded-for": "192.0.2.1" };
    const reply = await signIn(http, EDITOR, proxied);
    expect(reply.headers["set-cookie"]).toMatch(/; HttpOnly; Secure; SameSite=Strict$/);
    expect(await handshake(url, { ...proxied, cookie: cookieOf(reply) })).toBe(101);
    expect(
      await handshake(url, { ...proxied, cookie: cookieOf(reply), origin: "https://other.example" }),
    ).toBe(403);
  }
});

test("records who deployed which version", async () => {
  const { api, create, logs } = await startRunner({ tokens });
  const id = await create(postedCounts());
  await api.deployments.deploy.mutate({ id });
  expect(await api.versions.list.query({ id })).toMatchObject([{ number: 1, deployedBy: "release" }]);
  expect(logs).toContainEqual(expect.objectContaining({ deployment: id, version: 1, by: "release" }));
});

test("serves the app's pages to anyone, under a strict content security policy", async () => {
  const home = tempFolder();
  mkdirSync(join(home, "apps/web/dist/assets"), { recursive: true });
  writeFileSync(join(home, "apps/web/dist/index.html"), "the page");
  writeFileSync(join(home, "apps/web/dist/assets/app.js"), "the script");
  writeFileSync(join(home, "apps/web/beside"), "not for serving");
  const { http } = await startRunner({ tokens, home });
  const get = (path) => http("GET", path, { headers: {} });

  for (const path of ["/", "/topologies/123"]) {
    const { status, text, headers } = await get(path);
    expect([status, text, headers["cache-control"]]).toEqual([200, "the page", "no-cache"]);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/,
    );
  }
  expect((await get("/assets/app.js")).headers["cache-control"]).toContain("immutable");
  expect((await get("/assets/gone.js")).status).toBe(404);
  expect((await get("/api/v2/anything")).status).toBe(404);
  expect((await get("/../beside")).text).not.toContain("not for serving");
});

test("reads tokens, and never quotes one in a message", () => {
  expect(parseTokens(`# team\r\nrelease:editor:${EDITOR}, wallboard:viewer:${VIEWER}\r\n`, "f")).toEqual(
    tokens,
  );
  for (const [text, message] of [
    [
      `a:owner:${EDITOR}`,
      "Entry 1 of f is not of the form name:role:token, with the role viewer, editor or admin.",
    ],
    [`a:editor:${EDITOR},b:viewer:${EDITOR}`, "Entry 2 of f repeats an earlier token."],
    [
      "a:editor:short",
      "Entry 1 of f has a token of under 20 characters. Make one with: openssl rand -hex 24.",
    ],
    ["# nobody", "f holds no tokens. Write each as name:role:token."],
  ]) {
    expect(() => parseTokens(text, "f")).toThrow(expect.objectContaining({ message }));
  }
});

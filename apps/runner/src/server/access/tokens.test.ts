import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bearer } from "@casement/test-kit/runner";
import { tempFolder } from "@casement/test-kit/vitest";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { browser } from "../testing/browser.ts";
import { ADMIN, admin, EDITOR, startRunner, tokens, VIEWER } from "../testing/runner.ts";
import { SESSIONS_PER_HOLDER, Sessions } from "./sessions.ts";

const call = ({ http }, token, method, path, body) =>
  http(method, `/api/v1/${path}`, { headers: bearer(token), body: body && JSON.stringify(body) });
const statusWith = async (runner, token) => (await call(runner, token, "GET", "topologies")).status;

test("an added token is shown once, and withdrawing it ends its sessions and sockets", async () => {
  const runner = await startRunner({ tokens: [admin, ...tokens] });
  const ci = { name: "ci", role: "editor" };
  expect((await call(runner, EDITOR, "POST", "tokens", ci)).status).toBe(403);
  const { token } = (await call(runner, ADMIN, "POST", "tokens", ci)).json();
  expect((await call(runner, ADMIN, "POST", "tokens", ci)).status).toBe(409);
  expect((await call(runner, ADMIN, "POST", "tokens", { ...ci, name: "ada@example.com" })).status).toBe(400);

  const tab = browser(runner.url);
  await tab.signInWith(token);
  expect(await tab.user()).toEqual(ci);
  const sockets = [
    await tab.openSocket(),
    await tab.openSocket(bearer(token)),
    await tab.openSocket(bearer(VIEWER)),
  ];
  const files = readdirSync(runner.data, { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
  expect(files).toContain("tokens.json");
  const kept = files.map((name) => readFileSync(join(runner.data, name), "utf8"));
  const listed = await call(runner, ADMIN, "GET", "tokens");
  expect(kept + listed.text + JSON.stringify(runner.logs)).not.toContain(token.slice(-20));
  expect(listed.json().tokens.at(-1)).toEqual({
    ...ci,
    id: expect.any(String),
    added: { by: "root", at: expect.any(Number) },
  });

  expect((await call(runner, ADMIN, "DELETE", "tokens/ci")).status).toBe(200);
  await expect
    .poll(() => sockets.map(({ readyState }) => readyState))
    .toEqual([WebSocket.CLOSED, WebSocket.CLOSED, WebSocket.OPEN]);
  expect([await tab.user(), await statusWith(runner, token)]).toEqual([null, 401]);
});

test("no change of the tokens opens a runner or shuts it, also after a restart", async () => {
  const open = await startRunner();
  const refused = await call(open, undefined, "POST", "tokens", { name: "ci", role: "viewer" });
  expect([refused.status, refused.json().error]).toEqual([403, expect.stringContaining("needs no sign-in")]);

  const given = [admin, ...tokens];
  const first = await startRunner({ tokens: given });
  const { data } = first;
  expect((await call(first, ADMIN, "DELETE", "tokens/root")).json().error).toContain(
    "You are using this token",
  );
  const { token } = (await call(first, ADMIN, "POST", "tokens", { name: "ops", role: "admin" })).json();
  await call(first, token, "DELETE", "tokens/root");
  await first.close();

  await expect(startRunner({ data })).rejects.toThrow("would let everyone on the machine in");
  const second = await startRunner({ data, tokens: given });
  expect(await Promise.all([ADMIN, token, EDITOR].map((each) => statusWith(second, each)))).toEqual([
    401, 200, 200,
  ]);
  await second.close();

  const tokensFile = join(tempFolder(), "tokens.txt");
  writeFileSync(tokensFile, "");
  await expect(startRunner({ tokensFile })).rejects.toThrow("tokens.txt holds no tokens");
  const third = await startRunner({ data, tokensFile });
  expect(await Promise.all([undefined, token, EDITOR].map((each) => statusWith(third, each)))).toEqual([
    401, 200, 401,
  ]);
});

test("follows the tokens file, keeps its tokens while it is broken, and stays closed when it is empty", async () => {
  const tokensFile = join(tempFolder(), "tokens.txt");
  writeFileSync(tokensFile, `release:editor:${EDITOR}\nwallboard:viewer:${VIEWER}`);
  const runner = await startRunner({ tokens, tokensFile });
  const tab = browser(runner.url);
  await tab.signInWith(VIEWER);
  const sockets = [await tab.openSocket(), await tab.openSocket(bearer(EDITOR))];

  writeFileSync(tokensFile, `release:viewer:${EDITOR}\nroot:admin:${ADMIN}`);
  await expect
    .poll(() => sockets.map(({ readyState }) => readyState))
    .toEqual([WebSocket.CLOSED, WebSocket.CLOSED]);
  expect(await tab.user()).toBeNull();
  const { entries } = (await call(runner, ADMIN, "GET", "audit?by=--tokens")).json();
  expect(entries.map(({ action, target, detail }) => `${action} ${target}: ${detail}`).reverse()).toEqual([
    "token.withdraw release: Role editor",
    "token.withdraw wallboard: Role viewer",
    "token.add release: Role viewer",
    "token.add root: Role admin",
  ]);

  writeFileSync(tokensFile, "root:admin");
  await expect
    .poll(async () => (await call(runner, ADMIN, "GET", "tokens")).json().fileProblem)
    .toContain("Entry 1");

  writeFileSync(tokensFile, "# nobody");
  await expect.poll(() => statusWith(runner, ADMIN)).toBe(401);
  expect(await statusWith(runner, undefined)).toBe(401);
});

test("a token's session ends after 7 days, or when it is the oldest of too many", () => {
  const clock = vi.spyOn(Date, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const sessions = new Sessions(tempFolder(), pino({ level: "silent" }));
  const other = sessions.start({ token: "b" }).cookie;
  const cookies = Array.from(
    { length: SESSIONS_PER_HOLDER + 1 },
    () => sessions.start({ token: "a" }).cookie,
  );
  expect(cookies.filter((cookie) => !sessions.find(cookie))).toEqual(cookies.slice(0, 1));

  clock.mockReturnValue(7 * 24 * 3_600_000 - 1);
  expect([sessions.find(other)?.token, sessions.find(`9${other}`)]).toEqual(["b", undefined]);
  clock.mockReturnValue(7 * 24 * 3_600_000);
  expect(sessions.find(other)).toBeUndefined();
});

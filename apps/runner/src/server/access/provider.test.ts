import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENT, startProvider } from "@casement/test-kit/provider";
import { bearer } from "@casement/test-kit/runner";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { browser } from "../testing/browser.ts";
import { ADMIN, admin, startRunner } from "../testing/runner.ts";
import { personOf, roleOf, takeProviderSettings } from "./provider-settings.ts";

const accounts = {
  ada: { email: "ada@example.com", groups: ["staff", "data"], realm_access: { roles: ["data"] } },
  vic: { preferred_username: "vic", groups: "staff" },
  sam: { email: "sam@example.com", groups: ["sales"] },
};
const settingsOf = (flags, secret = CLIENT.secret) =>
  takeProviderSettings(
    {
      oidcIssuer: "https://id.example",
      oidcClientId: CLIENT.id,
      oidcRole: ["viewer=staff", "editor=data"],
      ...flags,
    },
    { CASEMENT_OIDC_CLIENT_SECRET: secret },
  );

async function start({ flags, secret, inIdToken, tokens = [] } = {}) {
  const provider = await startProvider(accounts, { inIdToken });
  onTestFinished(provider.close);
  const runner = await startRunner({
    tokens,
    oidc: settingsOf({ oidcIssuer: provider.issuer, ...flags }, secret),
  });
  return { ...runner, provider };
}

test("gives each person the highest role of their claim, and no access without one", async () => {
  const { url, provider, logs, data, close, http } = await start({ tokens: [admin] });
  const [ada, vic, sam] = [browser(url), browser(url), browser(url)];
  expect((await ada.visit("/api/session/oidc")).search).toBe("?signIn=unreachable");
  provider.admit(url);

  const asked = await ada.visit("/api/session/oidc", ({ origin }) => origin === provider.issuer);
  expect(Object.fromEntries(asked.searchParams)).toMatchObject({
    response_type: "code",
    code_challenge_method: "S256",
    state: expect.stringMatching(/^.{43}$/),
    nonce: expect.stringMatching(/^.{43}$/),
  });
  expect((await ada.signInAs("ada", { to: "/deployments?a=1" })).href).toBe(`${url}/deployments?a=1`);
  expect((await vic.signInAs("vic", { to: `${provider.issuer}/elsewhere` })).href).toBe(`${url}/`);
  expect((await sam.signInAs("sam")).search).toBe("?signIn=no-role");
  expect((await browser(url).signInAs("nobody")).search).toBe("?signIn=denied");
  expect(await Promise.all([ada.user(), vic.user(), sam.user()])).toEqual([
    { name: "ada@example.com", role: "editor", subject: "ada" },
    { name: "vic", role: "viewer", subject: "vic" },
    null,
  ]);
  expect((await vic.send("/api/v1/audit")).status).toBe(403);
  expect((await sam.send("/api/v1/topologies")).status).toBe(401);
  expect(logs).toContainEqual(expect.objectContaining({ user: "sam@example.com", values: ["sales"] }));

  const asAdmin = { headers: bearer(ADMIN) };
  const socket = await vic.openSocket();
  expect((await http("GET", "/api/v1/people", asAdmin)).json()).toMatchObject([
    { subject: "ada" },
    { name: "vic" },
  ]);
  await http("DELETE", "/api/v1/people/vic/sessions", asAdmin);
  await expect.poll(() => socket.readyState).toBe(WebSocket.CLOSED);
  expect(await vic.user()).toBeNull();

  const cookie = /casement_session=([^;]+)/.exec(ada.cookie())[1];
  const kept = readFileSync(join(data, "sessions.json"), "utf8") + JSON.stringify(logs);
  for (const secret of [cookie, CLIENT.secret]) expect(kept).not.toContain(secret);

  // The session outlasts a restart, with the role that the new flags give, for 12 hours.
  await close();
  const oidc = settingsOf({ oidcIssuer: provider.issuer, oidcRole: ["viewer=data"] });
  const next = await startRunner({ data, oidc });
  const user = async () =>
    (await next.http("GET", "/api/session", { headers: { cookie: ada.cookie() } })).json().user;
  expect(await user()).toMatchObject({ role: "viewer" });
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 12 * 3_600_000);
  onTestFinished(() => clock.mockRestore());
  expect(await user()).toBeNull();
});

test("takes the provider's answer once, and only in the browser that asked", async () => {
  const { url, provider } = await start({ inIdToken: true, flags: { oidcClaim: "realm_access.roles" } });
  provider.admit(url);
  const [own, other] = [browser(url), browser(url)];
  const stopsAt = ({ pathname }) => pathname.endsWith("/callback");
  const answer = await own.signInAs("ada", { stopsAt });
  expect((await other.visit(answer)).search).toBe("?signIn=expired");
  expect(await other.user()).toBeNull();
  expect((await own.visit(answer)).search).toBe("");
  expect(await own.user()).toMatchObject({ role: "editor" });
  expect((await own.visit(answer)).search).toBe("?signIn=expired");

  for (const check of ["nonce", "verifier"]) {
    const each = browser(url);
    const its = await each.signInAs("ada", { stopsAt });
    const cookie = each.cookie().replace(`${check}%3D`, `${check}%3Dx`);
    const reply = await fetch(its, { redirect: "manual", headers: { cookie } });
    expect(reply.headers.get("location"), check).toBe(`${url}/?signIn=failed`);
  }
});

test("logs the provider's reason for a wrong client secret", async () => {
  const { url, provider, logs } = await start({ secret: "mistyped" });
  provider.admit(url);
  expect((await browser(url).signInAs("ada")).search).toBe("?signIn=failed");
  expect(logs).toContainEqual(expect.objectContaining({ error: expect.stringContaining("invalid_client") }));
});

test("refuses half a setup", async () => {
  expect(takeProviderSettings({}, {})).toBeNull();
  for (const [flags, message] of [
    [{ oidcIssuer: "" }, "--oidc-issuer"],
    [{ oidcIssuer: "http://id.example" }, "https://"],
    [{ oidcIssuer: "https://id.example/.well-known/openid-configuration" }, "without /.well-known/"],
    [{ oidcClientId: undefined }, "--oidc-client-id"],
    [{ oidcRole: undefined }, "Nobody could sign in"],
    [{ oidcRole: ["data=editor"] }, "ROLE=VALUE"],
    [{ oidcRole: ["editor="] }, "ROLE=VALUE"],
  ]) {
    expect(() => settingsOf(flags)).toThrow(message);
  }
  await expect(startRunner({ host: "0.0.0.0", oidc: settingsOf() })).rejects.toThrow("--public-url");
});

test("trusts an address only if it is verified, and reads a claim that is named by a URL", () => {
  const byEmail = settingsOf({ oidcClaim: "email", oidcRole: ["admin=ada@example.com"] });
  const person = (verified) =>
    personOf({ sub: "7", email: "ada@example.com", email_verified: verified }, byEmail);
  expect([true, false, undefined].map((each) => roleOf(person(each), byEmail))).toEqual([
    "admin",
    undefined,
    undefined,
  ]);
  expect(person(false).name).toBe("7");

  const byUrl = settingsOf({ oidcClaim: "https://example.com/roles", oidcRole: ["editor=cn=data,ou=teams"] });
  expect(
    roleOf(personOf({ sub: "7", "https://example.com/roles": ["cn=data,ou=teams"] }, byUrl), byUrl),
  ).toBe("editor");
});

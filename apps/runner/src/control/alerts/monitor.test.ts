import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chain, fileSource, node, tableSink, times } from "@casement/test-kit";
import { RunnerProcess } from "@casement/test-kit/runner";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, onTestFinished, test, vi } from "vitest";
import { gate, httpSink, startEndpoint } from "../../connectors/http/testing/endpoint.ts";
import { startRunner } from "../../server/testing/runner.ts";
import { at, httpSource } from "../../server/testing/topologies.ts";
import { Monitor } from "./monitor.ts";
import { defaultThresholds } from "./thresholds.ts";
import { takeWebhookSettings } from "./webhook.ts";

const SECRET = "s3cr3t-0123456789";

test("posts a hold once and its end once, through a refusal and a restart of the runner", async () => {
  let answer = 503;
  const tasks = await startEndpoint(() => answer);
  const hook = await startEndpoint(() => (hook.calls.length === 1 ? { status: 500, body: SECRET } : 202));
  const env = { CASEMENT_ALERT_URL: `${hook.url}/${SECRET}`, CASEMENT_ALERT_ROUTING_KEY: SECRET };
  const alerts = {
    webhook: takeWebhookSettings(env, "pagerduty"),
    thresholds: { ...defaultThresholds, heldMs: 0, resolveAfterMs: 0 },
  };
  const first = await startRunner({ alerts });
  const id = await first.deploy(chain(httpSource(), httpSink(tasks)));
  await first.post(id, at("a", 1));
  await expect.poll(() => hook.succeeded).toHaveLength(1);
  const firing = (await first.status(id)).alerts;
  expect(firing).toMatchObject([{ name: "held", message: expect.stringContaining("503") }]);
  expect((await first.http("GET", "/metrics")).text).toMatch(/^casement_alert_firing\{.*alert="held"\} 1$/m);
  await first.close();
  const saved = readFileSync(join(first.data, "alerts.json"), "utf8");

  const back = gate();
  answer = back.opened.then(() => 200);
  const second = await startRunner({ alerts, data: first.data });
  expect((await second.until(id, { state: "running" })).alerts).toEqual(firing);
  back.open();
  await second.until(id, { alerts: [] });
  await expect.poll(() => hook.succeeded).toHaveLength(2);
  await second.close();

  const event = (action) => ({ routing_key: SECRET, event_action: action, dedup_key: `casement/${id}/held` });
  expect(hook.calls.map(({ task }) => task)).toMatchObject(["trigger", "trigger", "resolve"].map(event));
  expect(hook.calls[0].path).toBe(`/tasks/${SECRET}`);
  expect(first.logs).toContainEqual(expect.objectContaining({ error: "500 Internal Server Error" }));
  expect(JSON.stringify([first.logs, second.logs, saved])).not.toContain(SECRET);
});

test("the command tells a webhook that is new of what was firing, and resolves it on a delete", async () => {
  const first = await startRunner();
  await first.upload("in.jsonl", [...at("a", 1), ...times(10, () => ({ k: "a", t: "never" }))]);
  const id = await first.deploy(chain(fileSource(), tableSink()), "finished");
  await first.until(id, { alerts: [{ name: "dropping" }] });
  await first.close();

  const hook = await startEndpoint();
  const runner = new RunnerProcess(first.data, {
    flags: ["--alert-format", "json", "--alert-threshold", "window=1h"],
    env: { CASEMENT_ALERT_URL: hook.url, CASEMENT_ALERT_AUTHORIZATION: `Bearer ${SECRET}` },
  });
  onTestFinished(() => runner.kill());
  await runner.start();
  const message = "The deployment has dropped 10 records in 10 min, in which it read 11.";
  const { stdout } = await casement(["status", "--url", runner.url]);
  expect(stdout).toMatch(new RegExp(`^Test: The alert "dropping" fires since .*Z\\. ${message}$`, "m"));
  await runner.api().topologies.delete.mutate({ id });
  await expect
    .poll(() => hook.calls.map(({ task }) => task))
    .toMatchObject([
      { status: "firing", name: "dropping", summary: `Test: ${message}` },
      { status: "resolved", name: "dropping", details: { why: "It is no longer on this runner." } },
    ]);
  expect(hook.calls[0].headers.authorization).toBe(`Bearer ${SECRET}`);
});

test("times the lag of posts, and not that of a generator, which sets its own pace", async () => {
  const { deploy, http } = await startRunner();
  const generator = node("made", "source", {
    connector: "generator",
    stream: "trades",
    rate: 1,
    count: 1000,
  });
  const posts = chain(httpSource(), tableSink());
  const made = chain(generator, tableSink("other"));
  await deploy({ ...posts, nodes: [...posts.nodes, ...made.nodes], edges: [...posts.edges, ...made.edges] });
  await expect
    .poll(async () => (await http("GET", "/metrics")).text.match(/^casement_lag_seconds.*/gm))
    .toEqual([expect.stringMatching(/node="in"\} 0$/)]);
});

test("takes the webhook's secrets out of the environment, and refuses bad ones without repeating them", () => {
  const url = `http://127.0.0.1/${SECRET}`;
  const env = { CASEMENT_ALERT_URL: url, CASEMENT_ALERT_ROUTING_KEY: SECRET, HOME: "/home" };
  expect(takeWebhookSettings(env, "pagerduty")).toMatchObject({ routingKey: SECRET });
  expect(env).toEqual({ HOME: "/home" });
  expect(takeWebhookSettings({})).toBeNull();

  // Reading the settings sends nothing.
  for (const [text, format, message] of [
    [undefined, "slack", "Set CASEMENT_ALERT_URL"],
    [`hooks/${SECRET}`, "slack", "starts with http://"],
    [`http://me:${SECRET}@127.0.0.1/`, "slack", "holds credentials"],
    ["http://[fe80::7]/", "slack", "link-local"],
    [url, undefined, "--alert-format"],
    [url, "pagerduty", "CASEMENT_ALERT_ROUTING_KEY"],
  ]) {
    const take = () => takeWebhookSettings({ CASEMENT_ALERT_URL: text }, format);
    expect(take).toThrow(message);
    expect(take).not.toThrow(SECRET);
  }
});

test("Alertmanager is told again each minute of what is firing, and a chat is not", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const health = {
    name: "Test",
    version: 1,
    state: "failed",
    restarts: 0,
    metrics: null,
    lanes: {},
    tasks: {},
  };
  const [alertmanager, chat] = await Promise.all(
    ["alertmanager", "slack"].map(async (format) => {
      const hook = await startEndpoint();
      const webhook = takeWebhookSettings({ CASEMENT_ALERT_URL: hook.url }, format);
      const monitor = new Monitor(tempFolder(), { warn() {} }, { webhook });
      onTestFinished(() => monitor.close());
      monitor.start(() => [{ id: "a", alerts: [], health: () => health }]);
      await vi.waitUntil(() => monitor.unsent === 0, 20_000);
      return { hook, monitor };
    }),
  );
  vi.advanceTimersByTime(61_000);
  await vi.waitUntil(() => alertmanager.monitor.unsent + chat.monitor.unsent === 0, 20_000);
  const [first, ...repeats] = alertmanager.hook.calls.map(({ task }) => task);
  expect(repeats).toEqual([first]);
  expect(chat.hook.calls).toHaveLength(1);
});

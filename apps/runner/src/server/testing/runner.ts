import { toLines } from "@casement/test-kit";
import {
  bearer,
  DEPLOYMENT_ENTRY,
  httpClient,
  ROOT,
  RunnerProcess,
  socketClient,
} from "@casement/test-kit/runner";
import { tempFolder } from "@casement/test-kit/vitest";
import { pino } from "pino";
import { request } from "undici";
import { expect, onTestFinished } from "vitest";
import { builtinEngine } from "../../engines/builtin/process/child-process.ts";
import { runnerLimits } from "../../platform/limits.ts";
import { serve } from "../serve.ts";

export const EDITOR = "editor-token-0123456789abcdef";
export const VIEWER = "viewer-token-0123456789abcdef";
export const ADMIN = "admin-token-0123456789abcdef";
export const admin = { name: "root", role: "admin", secret: ADMIN };
export const tokens = [
  { name: "release", role: "editor", secret: EDITOR },
  { name: "wallboard", role: "viewer", secret: VIEWER },
];

/** A real server in this process, on a free port, until the test ends. Its deployments run the bundle. */
export async function startRunner({ data = tempFolder(), child = {}, ...options } = {}) {
  const logs = [];
  const server = await serve({
    host: "127.0.0.1",
    port: 0,
    publicUrl: null,
    tokens: [],
    log: pino({}, { write: (line) => logs.push(JSON.parse(line)) }),
    engines: { builtin: builtinEngine({ entry: DEPLOYMENT_ENTRY, ...child }) },
    home: ROOT,
    data,
    ...options,
  });
  let closed = null;
  const close = () => (closed ??= server.close());
  onTestFinished(close);
  return { ...driver(server.url, options.tokens ? EDITOR : undefined), data, logs, close };
}

/** `casement serve` as a process of its own, for what signals and the command line do. */
export async function spawnRunner({ data = tempFolder(), env = {} } = {}) {
  const runner = new RunnerProcess(data, { env });
  onTestFinished(() => runner.kill());
  await runner.start();
  return { ...driver(runner.url, env.CASEMENT_TOKENS ? EDITOR : undefined), process: runner, data };
}

function driver(url, token) {
  const api = httpClient(url, token);

  /** Unlike `fetch`, this sends the path and the Host header as they are given. */
  const http = async (method, path, { body, headers = bearer(token) } = {}) => {
    const reply = await request(url, { path, method, body, headers, reset: true });
    const text = Buffer.from(await reply.body.arrayBuffer()).toString();
    return { status: reply.statusCode, headers: reply.headers, text, json: () => JSON.parse(text) };
  };
  const status = (id) => api.deployments.status.query({ id });
  const until = async (id, expected) => {
    await expect.poll(() => status(id), { interval: 100 }).toMatchObject(expected);
    return status(id);
  };
  const create = async (topology) => (await api.topologies.create.mutate({ topology })).id;
  const source = (id) => api.deployments.httpSource.query({ id, node: "in" });

  return {
    url,
    api,
    http,
    status,
    until,
    create,
    connect(as = token) {
      const client = socketClient(url, as);
      onTestFinished(client.close);
      return client;
    },
    async upload(path, content) {
      const body = Array.isArray(content) ? toLines(content) : content;
      expect(await http("PUT", `/api/v1/files/${path}`, { body })).toMatchObject({ status: 200 });
    },
    /** Saves a new draft over the present one. */
    async edit(id, topology) {
      const { revision } = await api.topologies.get.query({ id });
      await api.topologies.save.mutate({ id, topology, baseRevision: revision });
    },
    /** Creates and deploys a topology, and waits for a state. */
    async deploy(topology, state = "running") {
      const id = await create(topology);
      await api.deployments.deploy.mutate({ id, confirmed: true });
      await until(id, { state });
      return id;
    },
    /** Posts to the HTTP source `in`. */
    async post(id, records) {
      const { path, token } = await source(id);
      const reply = await http("POST", path, { body: toLines(records), headers: bearer(token) });
      expect(reply.json()).toEqual({ accepted: records.length });
    },
    async rows(id, node = "out") {
      return (await api.deployments.inspect.query({ id, query: { type: "rows", node } })).rows;
    },
  };
}

/** Lowers one of the runner's limits until the test ends, or what it gives is called. */
export function lower(name, value) {
  const usual = runnerLimits[name];
  const restore = () => {
    runnerLimits[name] = usual;
  };
  runnerLimits[name] = value;
  onTestFinished(restore);
  return restore;
}

/** Matches the error of a refused call. */
export const refusal = (code, message = /./) => ({ data: { code }, message: expect.stringMatching(message) });

/** Collects what a subscription gives. */
export function collect(procedure, input) {
  const seen = { values: [], errors: [] };
  const subscription = procedure.subscribe(input, {
    onData: (value) => seen.values.push(value),
    onError: (error) => seen.errors.push(error),
  });
  onTestFinished(() => subscription.unsubscribe());
  return { ...seen, latest: () => seen.values.at(-1), stop: () => subscription.unsubscribe() };
}

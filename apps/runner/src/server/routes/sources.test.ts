import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { bearer } from "@casement/test-kit/runner";
import { expect, test } from "vitest";
import { MAX_INGEST_BYTES } from "../../platform/limits.ts";
import { startRunner } from "../testing/runner.ts";
import { postedCounts } from "../testing/topologies.ts";

test("takes posts with the source's own token, and explains each refusal", async () => {
  const { api, create, deploy, http, until } = await startRunner();
  const id = await deploy(postedCounts());
  const sourceOf = (id) => api.deployments.httpSource.query({ id, node: "in" });
  const { path, token } = await sourceOf(id);
  expect((await http("GET", "/api/v1/deployments/Test/sources/in")).json()).toMatchObject({ path, token });
  const post = (body, as = token) =>
    http("POST", path, {
      body,
      headers: { ...bearer(as), "content-type": "application/x-www-form-urlencoded" },
    });

  expect((await post('{"k":"a","t":1}\n{"k":"a","t":2}')).json()).toEqual({ accepted: 2 });
  expect((await post("{}", null)).status).toBe(401);
  expect((await post("{}", (await sourceOf(await create(postedCounts()))).token)).status).toBe(401);
  expect((await post('{"k":')).status).toBe(400);
  expect(await post(" ".repeat(MAX_INGEST_BYTES + 1))).toMatchObject({
    status: 413,
    text: expect.stringContaining("4 MB"),
  });
  const byName = (name, as) =>
    http("POST", `/api/v1/deployments/${name}/sources/in`, { body: '{"k":"a","t":3}', headers: bearer(as) });
  expect((await byName("Test", token)).json()).toEqual({ accepted: 1 });
  expect((await byName("Test", "wrong")).text).toBe((await byName("Unknown", token)).text);
  await until(id, { metrics: { read: 3 } });

  await api.deployments.stop.mutate({ id });
  expect(await post("{}")).toMatchObject({ status: 503, text: expect.stringContaining("is stopped") });
  await api.deployments.renewSourceTokens.mutate({ id });
  expect((await post("{}")).status).toBe(401);
});

test("reads a gzipped post, within the size limit once it is unpacked", async () => {
  const { api, deploy, http, until } = await startRunner();
  const id = await deploy(postedCounts());
  const { path, token } = await api.deployments.httpSource.query({ id, node: "in" });
  const post = async (body, encoding = "gzip") => {
    const reply = await http("POST", path, {
      body,
      headers: { ...bearer(token), "content-encoding": encoding },
    });
    return `${reply.status} ${reply.text}`;
  };
  const record = (bytes) => gzipSync('{"k":"é","t":1}'.padEnd(bytes - 1));

  expect(await post(record(MAX_INGEST_BYTES))).toBe('200 {"accepted":1}');
  expect(await post(record(MAX_INGEST_BYTES + 1))).toMatch(/^413 .*Unpacked.*4 MB/);
  // Nearly 4 GB, were it all unpacked.
  expect(await post(Buffer.concat(Array(900).fill(record(MAX_INGEST_BYTES))))).toMatch(/^413 .*Unpacked/);
  expect(await post(record(100).subarray(0, -4))).toMatch(/^400 .*can't be unpacked/);
  expect(await post("{}")).toMatch(/^400 .*can't be unpacked/);
  expect(await post(record(100), "identity")).toMatch(/^400 .*Send it with Content-Encoding: gzip/);
  expect(await post("{}", "br")).toMatch(/^415 /);
  await until(id, { metrics: { read: 1, dropped: {} } });
});

test("answers 429 while too many bodies are on their way, and has room again after", async () => {
  const { api, deploy, http, url } = await startRunner();
  const id = await deploy(postedCounts());
  const { path, token } = await api.deployments.httpSource.query({ id, node: "in" });
  const post = () => http("POST", path, { body: "{}", headers: bearer(token) });

  const headers = { ...bearer(token), "content-length": MAX_INGEST_BYTES, expect: "100-continue" };
  const slow = Array.from({ length: 16 }, () =>
    request(url + path, { method: "POST", headers }).on("error", () => {}),
  );
  await Promise.all(slow.map((each) => new Promise((resolve) => each.on("continue", resolve))));
  expect(await post()).toMatchObject({ status: 429, headers: { "retry-after": "1" } });

  for (const each of slow) each.destroy();
  await expect.poll(post).toMatchObject({ status: 200 });
});

import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { startRunner } from "../testing/runner.ts";
import { at, postedCounts } from "../testing/topologies.ts";
import { operations } from "./operations.ts";

test("describes every route under /api/v1 and no other, as docs/openapi.json does", async () => {
  const document = (await (await startRunner()).http("GET", "/api/v1/openapi.json")).json();
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map(
      (method) => `${method.toUpperCase()} ${path.replace("{path}", "*").replace(/{(\w+)}/g, ":$1")}`,
    ),
  );
  expect(routes.sort(), "Add each new route to operations.ts").toEqual(Object.keys(operations).sort());

  const { schema } = document.paths["/deployments"].post.requestBody.content["application/json"];
  expect(schema).toMatchObject({
    additionalProperties: false,
    properties: { dryRun: { type: "boolean", default: false }, parameters: { type: "object" } },
  });

  await expect(`${JSON.stringify(document, null, 2)}\n`, "Run this test with --update").toMatchFileSnapshot(
    "../../../../../docs/openapi.json",
  );
});

test("real replies fit their schemas", async () => {
  const { api, deploy, http, post, until, upload } = await startRunner();
  const id = await deploy(postedCounts());
  await post(id, [...at("a", 1, 11), { k: "a", t: "never" }]);
  await until(id, { deadLetters: 1 });
  await upload("in.jsonl", at("a", 1));
  await api.connections.save.mutate({ kind: "kafka", name: "default", brokers: ["localhost:9092"] });
  const { paths, components } = (await http("GET", "/api/v1/openapi.json")).json();
  expect(Object.keys(components.schemas).filter((name) => !/^[\w.-]+$/.test(name))).toEqual([]);
  const ajv = new Ajv2020({ strict: false, inlineRefs: false, code: { optimize: false } });
  ajv.addSchema({ paths, components }, "api");

  const check = async (method, path, body) => {
    const address = path.replace("{id}", id).replace("{version}", "1").replace("{node}", "in");
    const reply = (await http(method, `/api/v1${address}`, { body })).json();
    const at = `${encodeURIComponent(path.replaceAll("/", "~1"))}/${method.toLowerCase()}`;
    const fits = ajv.getSchema(`api#/paths/${at}/responses/2XX/content/application~1json/schema`);
    fits(reply);
    expect(fits.errors, `${path}: run \`npm run generate -w apps/runner\``).toBeNull();
    expect(fits({ error: "Something else" })).toBe(false);
  };
  for (const path of ["/topologies", "/deployments", "/connections", "/files", "/audit"])
    await check("GET", path);
  for (const path of ["", "/export", "/versions", "/versions/{version}"])
    await check("GET", `/topologies/{id}${path}`);
  for (const path of ["", "/letters", "/letters/records", "/sources/{node}"])
    await check("GET", `/deployments/{id}${path}`);
  await check(
    "POST",
    "/deployments",
    JSON.stringify({ topology: postedCounts({ size: "1m" }), dryRun: true }),
  );
  await check("POST", "/deployments/{id}/stop");
});

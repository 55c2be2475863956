import { readFileSync } from "node:fs";
import { chain, node } from "@casement/test-kit";
import Ajv from "ajv";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generatedFiles } from "../../../scripts/generated-files.ts";
import {
  checkFields,
  checkTopology,
  compareTopologies,
  formatProblem,
  loadTopology,
  portsOf,
  serializeTopology,
  summarizeNode,
  templates,
  traceFields,
  withInputs,
} from "../../index.ts";
import { currentFormat } from "../../model/topology.ts";
import { planNode, problemsOf, sink, source, topic, window } from "../../testing/topologies.ts";
import { topologySchema } from "./json-schema.ts";
import { migrate, migrations } from "./migrations.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8");
const everyNode = JSON.parse(fixture("format-1"));
const said = (text) => loadTopology(text).problems.map(formatProblem).join("\n");

describe("formats", () => {
  const formats = Array.from({ length: currentFormat }, (_, index) => index + 1);

  test.each(formats)("a file saved in format %i loads, and its checkpoints still fit", (format) => {
    const { plan, problems } = loadTopology(fixture(`format-${format}`));
    // The saved file limits its retries, writes a window straight to a file, and mixes a window's updates with
    // other rows in a table. It earns advice on those alone.
    expect(problems).toMatchObject([
      { severity: "warning", code: "outage-drops-tasks", node: "posted" },
      { severity: "warning", code: "key-not-written", node: "saved" },
      { severity: "hint", code: "outdated-tiles", node: "shown" },
    ]);
    const fingerprints = Object.fromEntries(plan.nodes.map(({ id, fingerprint }) => [id, fingerprint]));
    expect(fingerprints).toEqual(JSON.parse(fixture(`format-${format}.fingerprints`)));
  });

  test("every past format has its migration", () => {
    expect(migrations.map(({ from }) => from)).toEqual(formats.slice(0, -1));
  });

  test("migrations run in order, from the document's own format", () => {
    const steps = [1, 2, 3].map((from) => ({
      from,
      name: "",
      apply: (old) => ({ seen: `${old.seen}${from}` }),
    }));
    expect(migrate({ format: 2, seen: "" }, () => {}, steps, 4)).toEqual({ format: 4, seen: "23" });
  });

  test("a newer format is refused before anything else is judged", () => {
    expect(said('{"format": 2, "stages": []}')).toMatch(
      /^error: field "format": .*format 2.*Upgrade Casement[^\n]*$/,
    );
  });
});

describe("a broken document", () => {
  const sound = chain(source(), sink());

  test("says where the JSON goes wrong", () => {
    expect(said('{\n  "format": 1\n  "name": "x"\n}')).toContain("on line 3, column 3");
  });

  test.each([
    [[], "bad-document"],
    [{ format: 1 }, "bad-document nodes"],
    [{ ...sound, format: "1" }, "bad-document format"],
    [{ ...sound, edgs: [] }, "unknown-option edgs"],
    [{ ...sound, edges: [{ from: "in", to: "out", port: "x" }] }, "unknown-option edges[0].port"],
    [{ ...sound, nodes: [source(), source()] }, "duplicate-id in id"],
    [{ ...sound, nodes: [node("__proto__", "sink")] }, "bad-document nodes[0].id"],
    [{ ...sound, nodes: [node("a", "constructor")] }, "unknown-type a type"],
    [{ ...sound, nodes: [{ ...window(), grace: "5s" }] }, "unknown-option w grace"],
  ])("%j can't be drawn", (document, expected) => {
    expect(problemsOf(document)).toEqual([`error ${expected}`]);
    expect(checkTopology(document).topology).toBeNull();
  });

  test("is refused when it is nested deep or is very large", () => {
    expect(said(`{"nodes": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`)).toContain(
      "nested more than 32 deep",
    );
    expect(said(JSON.stringify({ ...sound, description: "x".repeat(5_000_000) }))).toContain("limit of 5 MB");
  });

  test("may start with a byte order mark", () => {
    expect(said(`\ufeff${JSON.stringify(sound)}`)).toBe("");
  });

  test("never makes anything throw, whatever is put where", () => {
    const places = (value, path = []) =>
      typeof value === "object" && value !== null
        ? Object.entries(value).flatMap(([name, inner]) => [
            [...path, name],
            ...places(inner, [...path, name]),
          ])
        : [];
    const odd = fc.constantFrom(
      "",
      "__proto__",
      "constructor",
      "left",
      "kafka",
      "session",
      "paid",
      1e308,
      2n ** 70n,
    );
    const edit = fc.tuple(
      fc.constantFrom(...places(everyNode)),
      fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const document = structuredClone(everyNode);
      for (const [path, value] of edits.toSorted(([a], [b]) => b.length - a.length)) {
        path.slice(0, -1).reduce((parent, name) => parent[name], document)[path.at(-1)] = value;
      }
      const { topology, problems, plan } = checkTopology(document);
      expect(plan === null).toBe(problems.some(({ severity }) => severity === "error"));
      expect(problems.filter(({ message, remedy }) => !message || !remedy)).toEqual([]);
      if (topology === null) return;
      for (const one of topology.nodes)
        expect(summarizeNode(one) + portsOf(one).outputs).not.toMatch(/undefined/);
      checkFields(topology, traceFields(topology, { orders: [{ user: { id: 1 } }] }));
      compareTopologies(everyNode, topology);
      const text = serializeTopology(topology);
      expect(serializeTopology(loadTopology(text).topology)).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("an export", () => {
  const lines = (topology) => serializeTopology(topology).split("\n");

  test("loses nothing, and doesn't depend on the order in which options were set", () => {
    const reversed = JSON.parse(fixture("format-1"), (name, value) =>
      value?.constructor === Object && name !== "set"
        ? Object.fromEntries(Object.entries(value).reverse())
        : value,
    );
    expect(JSON.parse(serializeTopology(everyNode))).toEqual(everyNode);
    expect(serializeTopology(reversed)).toBe(serializeTopology(everyNode));
  });

  test("changes by one line when a node is moved", () => {
    const moved = structuredClone(everyNode);
    moved.nodes[0].position = { x: 10.4, y: 19.6 };
    const before = lines(everyNode);
    expect(lines(moved).filter((line, index) => line !== before[index])).toEqual([
      '      "position": { "x": 10, "y": 20 },',
    ]);
  });
});

describe("--input", () => {
  const replaced = (input) => withInputs(chain(input, window(), sink()), new Map([["in", "other.csv"]]));

  test("keeps key and time options, and drops the connector's", () => {
    const config = { key: "k", time: "t", timeUnit: "s" };
    expect(replaced(topic({ ...config, format: "avro", from: "latest" })).nodes[0].config).toEqual({
      ...config,
      connector: "file",
      path: "other.csv",
    });
  });

  test("keeps how a file is laid out, and its format for a file of the same kind", () => {
    const layout = {
      encoding: "windows-1252",
      delimiter: ";",
      decimal: ",",
      headerRow: 3,
      textColumns: ["id"],
    };
    const configFor = (path, format) => replaced(source({ ...layout, path, format })).nodes[0].config;
    expect(configFor("in.csv.gz", "csv")).toMatchObject({ ...layout, path: "other.csv", format: "csv" });
    expect(configFor("in.jsonl", "jsonl")).not.toHaveProperty("format");
  });

  test("keeps a generator's own key and time, and a misspelt option's error", () => {
    const generated = planNode(
      replaced(node("in", "source", { connector: "generator", stream: "trades" })),
      "in",
    );
    expect([generated.key.text, generated.time.text]).toEqual(["company", "time"]);
    expect(problemsOf(replaced(source({ timeUnits: "s" })))).toEqual(["error unknown-option in timeUnits"]);
  });
});

describe("the JSON Schema", () => {
  const fits = new Ajv({ strictTypes: false, allowUnionTypes: true }).compile(topologySchema());

  test("takes every node and every template", () => {
    for (const topology of [everyNode, ...templates.map((template) => template.topology)]) {
      expect(fits(topology) || fits.errors).toBe(true);
    }
  });

  test.each([
    window({ grase: 1 }),
    window({ gap: 1 }),
    window({ size: "ten" }),
    window({ kind: "hopping" }),
    window({ aggregates: [{ as: "p", fn: "percentile", of: "x" }] }),
    node("j", "join", { loadFirst: true }),
    source({ topic: "a" }),
    sink({ connector: "kafka", topic: "a", schema: "{}" }),
  ])("refuses %j", (wrong) => {
    expect(fits(chain(wrong))).toBe(false);
  });
});

test("the parser, the schema and the docs' tables are as npm run generate makes them", () => {
  for (const [file, text] of generatedFiles()) expect(readFileSync(file, "utf8"), file.pathname).toBe(text);
});

test("warns of a file sink whose name promises what it doesn't write", () => {
  const writing = (path) => problemsOf(chain(source(), node("out", "sink", { connector: "file", path })));
  expect(writing("out.csv.gz")).toEqual(["warning misleading-name out path"]);
  expect(writing("out.csv")).toEqual([]);
});

// @vitest-environment happy-dom

import { laidOut } from "@casement/test-kit";
import { activeOptions, nodeDefinitions, nodeTypes, presets } from "@casement/topology";
import { fireEvent, waitFor, within } from "@testing-library/react";
import { expect, it } from "vitest";
import {
  card,
  expectText,
  inspector,
  openEditor,
  selectNode,
  settings,
  showTab,
} from "../testing/editor.tsx";
import { at, counting, source, table } from "../testing/topologies.ts";

/** For each type: a config that runs, the tabs that it has in the preview, and the counts on its card. */
const examples = {
  source: [source()[2], ["Sample", "Records", "Why"], "3 read"],
  filter: [{ where: "t > 1000" }, ["Records", "Why"], "3 in2 out"],
  map: [{ set: { one: "1" } }, ["Records", "Why"], "3 in3 out"],
  route: [{ branches: [{ port: "early", where: "t < 5000" }] }, ["Records", "Why"], "3 in3 out"],
  flatten: [{ of: "[1, 2]", as: "item" }, ["Records", "Why"], "3 in6 out"],
  dedup: [{ within: "5s" }, ["Records", "Why"], "2 out1 repeated"],
  window: [counting()[2], ["Windows", "Records", "Why"], "1 open1 closed"],
  latest: [{}, ["Rows", "Why"], "3 in1 row"],
  aggregate: [{ aggregates: [{ as: "n", fn: "count" }] }, ["Rows", "Why"], "3 in1 row"],
  top: [{ n: 2, orderBy: [{ by: "t" }] }, ["Ranking", "Rows", "Why"], "3 in2 rows"],
  union: [{}, ["Rows", "Why"], "6 in2 rows"],
  changes: [{}, ["Records", "Why"], "3 in3 out"],
  join: [{ kind: "inner", within: "1s" }, ["Matches", "Records", "Why"], "6 in3 out"],
  running: [{ rows: 2, grace: "5s" }, ["Records", "Waiting", "Why"], "3 in2 out1 waiting"],
  pattern: [
    { within: "10s", steps: [{ as: "any", times: 2 }] },
    ["Attempts", "Records", "Waiting", "Why"],
    "1 open1 matched",
  ],
  alert: [{ when: "t > 3000", resolveAfter: "1m" }, ["Firing", "Records", "Why"], "1 firing1 out"],
  script: [
    { code: "function process(record, ctx) { ctx.forward(record); }" },
    ["Records", "Logs", "Store", "Timers", "Why"],
    "3 in3 out",
  ],
  sink: [table[2], ["Rows", "Board", "Why"], "3 written"],
};

/** Opens the node "it", selected, with a source on each of its inputs. */
async function openNode(type, config) {
  const { inputs, kinds } = nodeDefinitions[type];
  const tables = inputs.filter((port) => kinds.takes(config, port) === "table");
  const { nodes } = laidOut(
    ...inputs.map((port) => source(port)),
    ...tables.map((port) => [`${port}Rows`, "latest", {}]),
    ["it", type, config],
  );
  const edges = [
    ...tables.map((port) => ({ from: port, to: `${port}Rows` })),
    ...inputs.map((port) => ({ from: tables.includes(port) ? `${port}Rows` : port, to: "it", toPort: port })),
  ];
  await openEditor({ nodes, edges }, Object.fromEntries(nodes.map(({ id }) => [id, at("a", 1, 4, 12)])));
  selectNode("it");
}

it.each(nodeTypes)("shows the card and every inspector view of a %s", async (type) => {
  expect(examples).toHaveProperty(type);
  const [config, tabs, counts] = examples[type];
  await openNode(type, config);
  await expectText(() => card("it").querySelector(".card-footer"), counts);
  const shown = () => within(within(inspector()).getByLabelText("Views")).getAllByRole("tab");
  await waitFor(() =>
    expect(shown().map((tab) => tab.textContent.split(" ")[0])).toEqual([...tabs, "Trace"]),
  );

  for (const tab of tabs) {
    await showTab(tab);
    const panel = () => inspector().querySelector('[role="tabpanel"]');
    await waitFor(() => {
      expect(panel().querySelector('[aria-label="Loading"]')).toBeNull();
      expect(panel().textContent).not.toBe("");
    });
    expect(inspector().textContent).not.toContain("can't be shown");
  }
  await expectText(inspector, "came in");
});

it.each(presets)("shows a field for each option of the preset $type $id", async ({ type, config }) => {
  await openNode(type, config);
  const more = within(settings()).getByText("More options");
  if (more.getAttribute("aria-expanded") === "false") fireEvent.click(more);
  const fields = [...settings().querySelectorAll("[data-option]")].map(({ dataset }) => dataset.option);
  const options = activeOptions(nodeDefinitions[type].options, config).map(({ name }) => name);
  expect(fields.toSorted()).toEqual(options.toSorted());
});

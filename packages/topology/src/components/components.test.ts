import { chain, node } from "@casement/test-kit";
import { describe, expect, it } from "vitest";
import {
  type Component,
  checkComponent,
  checkTopology,
  compareState,
  contentOf,
  editsOf,
  isNewer,
  literalsOf,
  loadTopology,
  planUpdate,
  portsOfUse,
  resolveTopology,
  serializeComponent,
  serializeTopology,
  type Topology,
  withComponentAdded,
  withLiteralsPromoted,
  withMembers,
  withParameterLinked,
  withParameterRenamed,
  withUse,
  withUsesPruned,
  withUseUpdated,
} from "../index.ts";
import { planOf, problemsOf, sink, source, window } from "../testing/topologies.ts";

const large = (where = "qty > $params.least") => node("large", "filter", { where });
const counted = window({ size: "${size}" }, "counted");

function component(changes = {}, ...nodes): Component {
  const { name: _, ...graph } = chain(...(nodes.length > 0 ? nodes : [large(), counted]));
  const ports = { inputs: [{ name: "in", node: "large" }], outputs: [{ name: "counts", node: "counted" }] };
  const { component, problems } = checkComponent({
    name: "Big sales",
    parameters: { least: 5, size: "1m" },
    ...graph,
    ...ports,
    ...changes,
  });
  if (!component) throw new Error(problems.map(({ message }) => message).join("\n"));
  return component;
}

const read = (document): Topology => checkTopology(document).topology;

/** A source and a sink around one use. */
function using(used = component()): Topology {
  const added = withComponentAdded(read({ name: "t", nodes: [source(), sink()] }), used);
  const outer = [
    { from: "in", to: "bigSales.large" },
    { from: "bigSales.counted", to: "out" },
  ];
  return { ...added, edges: [...added.edges, ...outer] };
}

const outcomes = (before, after) =>
  compareState(planOf(before), planOf(after)).map(({ node, outcome }) => `${node} ${outcome}`);
const wiring = ({ edges }: Topology) => edges.map(({ from, to }) => `${from}>${to}`);

describe("a use of a component", () => {
  it("is ordinary nodes, with parameters of its own, and survives its file", () => {
    const twice = withComponentAdded(using(), component());
    expect(twice.nodes.map(({ id }) => id)).toEqual([
      "in",
      "out",
      "bigSales.large",
      "bigSales.counted",
      "bigSales2.large",
      "bigSales2.counted",
    ]);
    expect(twice.parameters).toEqual({
      bigSales_least: 5,
      bigSales_size: "1m",
      bigSales2_least: 5,
      bigSales2_size: "1m",
    });
    expect(twice.nodes[4].config.where).toBe("qty > $params.bigSales2_least");
    expect(Object.keys(twice.components)).toEqual(["Big sales@1"]);
    expect(loadTopology(serializeTopology(twice)).topology).toEqual(twice);
    expect(problemsOf(using())).toEqual([]);
  });

  it("keeps all state when it is made of running nodes, also with their values as parameters", () => {
    const plain = read(chain(source(), large('qty > 5 && city == "Ulm"'), window({}, "counted"), sink()));
    const literals = plain.nodes.slice(1, 3).flatMap((each) => literalsOf(each));
    expect(literals.map(({ value }) => value)).toEqual([5, "Ulm", "10s"]);
    const { topology } = withLiteralsPromoted(
      plain,
      literals.map((each) => ({ ...each, name: "p" })),
    );
    expect(topology.nodes[1].config.where).toBe("qty > $params.p && city == $params.p2");
    expect(literalsOf(topology.nodes[1], topology.parameters)).toEqual([]);
    const use = withMembers(topology, { id: "big", component: "", nodes: {}, parameters: {} }, [
      "large",
      "counted",
    ]);
    const grouped = withUse(topology, use, component(contentOf(topology, use)));
    expect(outcomes(plain, grouped)).toEqual(["in kept", "counted kept", "out kept"]);
    expect(problemsOf(grouped)).toEqual([]);
  });

  it("keeps ids, values, state and outer edges through an update, also of a node that was renamed", () => {
    const before = { ...using(), parameters: { bigSales_least: 50, bigSales_size: "1m" } };
    const next = component(
      {
        version: 2,
        parameters: { least: 9, size: "1m", city: "Ulm" },
        inputs: [{ name: "in", node: "near" }],
        outputs: [{ name: "counts", node: "sums" }],
      },
      node("near", "filter", { where: "city == $params.city" }),
      large(),
      { ...counted, id: "sums", renamedFrom: "counted" },
    );
    const { topology, changes, disconnected } = planUpdate(before, before.uses[0], next);
    expect(topology.parameters).toEqual({ bigSales_least: 50, bigSales_size: "1m", bigSales_city: "Ulm" });
    expect(wiring(topology)).toEqual([
      "bigSales.large>bigSales.counted",
      "in>bigSales.near",
      "bigSales.counted>out",
      "bigSales.near>bigSales.large",
    ]);
    expect(outcomes(before, topology)).toEqual(["in kept", "bigSales.counted kept", "out kept"]);
    expect(Object.keys(topology.components)).toEqual(["Big sales@2"]);
    expect(editsOf(topology, topology.uses[0])).toEqual([]);
    expect(disconnected).toEqual([]);
    expect(changes.map(({ description }) => description)).toEqual(
      expect.arrayContaining([
        "The default of least was 5, and is now 9",
        'The input "in" is now in of near',
      ]),
    );
  });

  it("names what an update disconnects, and drops the parameters that only it needed", () => {
    const before = using();
    const next = component({ version: 2, parameters: { least: 5 }, outputs: [] }, large());
    const { topology, disconnected } = planUpdate(before, before.uses[0], next);
    expect([disconnected, wiring(topology), topology.parameters]).toEqual([
      ["out"],
      ["in>bigSales.large"],
      { bigSales_least: 5 },
    ]);
  });

  it("says when its nodes differ from the component, and can take them back", () => {
    const before = using();
    const nodes = before.nodes.with(2, { ...before.nodes[2], config: { where: "true" } });
    const edited = { ...before, nodes };
    expect(problemsOf(edited)).toContain("hint edited-component uses[0]");
    expect(withUseUpdated(edited, edited.uses[0], component())).toEqual(before);
  });

  it("follows a renamed parameter, shares one, and leaves nothing behind", () => {
    const renamed = withParameterRenamed(using(), "bigSales_size", "size");
    expect(problemsOf(renamed)).toEqual([]);
    const twice = withComponentAdded(renamed, component());
    const shared = withParameterLinked(twice, twice.uses[1], "size", "size");
    expect(shared.parameters).toEqual({ bigSales_least: 5, size: "1m", bigSales2_least: 5 });
    expect(shared.nodes[5].config.size).toBe("${size}");
    expect(withUsesPruned({ ...shared, nodes: renamed.nodes, edges: renamed.edges })).toEqual(renamed);
  });

  it("shows a port for an edge that its component doesn't foresee", () => {
    const topology = using();
    topology.edges.push({ from: "bigSales.counted", fromPort: "dropped", to: "out" });
    expect(portsOfUse(topology, topology.uses[0]).outputs.map(({ name }) => name)).toEqual([
      "counts",
      "dropped",
    ]);
  });

  it("leaves ${ plain text in a topology that had no parameters", () => {
    const plain = read({ nodes: [source({ path: "a${b}.jsonl" })] });
    expect(resolveTopology(withComponentAdded(plain, component())).nodes[0]).toEqual(plain.nodes[0]);
    const fixed = component({ parameters: {}, inputs: [], outputs: [] }, source({ path: "$${c}.jsonl" }));
    const added = withComponentAdded(plain, fixed);
    expect([added.parameters, added.nodes.map(({ config }) => config.path)]).toEqual([
      undefined,
      ["a${b}.jsonl", "${c}.jsonl"],
    ]);
    expect(editsOf(added, added.uses[0])).toEqual([]);
  });

  it("tells apart two runners' versions of one number", () => {
    const other = component({}, large("qty < $params.least"), counted);
    expect(Object.keys(withComponentAdded(using(), other).components)).toEqual([
      "Big sales@1",
      "Big sales@1-2",
    ]);
    expect([isNewer(other, component()), isNewer(component({ version: 2 }), component())]).toEqual([
      true,
      false,
    ]);
  });
});

describe("reading", () => {
  it("gives a component back from its file", () => {
    expect(checkComponent(JSON.parse(serializeComponent(component()))).component).toEqual(component());
  });

  it.each([
    [{ name: ".." }, /"name" can't be used/],
    [{ parameters: { least: 5 } }, /no parameter "size"/],
    [{ parameters: { size: "1m" } }, /no parameter "least"/],
    [{ inputs: [{ name: "in", node: "lage" }] }, /no such node/],
    [
      {
        outputs: [
          { name: "a", node: "large" },
          { name: "a", node: "counted" },
        ],
      },
      /name "a" twice/,
    ],
    [{ edges: [{ from: "large", to: "large" }] }, /cycle/],
    [{ format: 2 }, /has format 2/],
  ])("refuses a component with %j", (changes, message) => {
    expect(() => component(changes)).toThrow(message);
  });

  it("refuses a use of a component that the file lacks, and a node in two uses", () => {
    const topology = using();
    expect(problemsOf({ ...topology, components: {} })).toEqual(["error bad-document uses[0].component"]);
    expect(problemsOf({ ...topology, uses: [topology.uses[0], { ...topology.uses[0], id: "b" }] })).toEqual([
      "error duplicate-id uses",
    ]);
  });

  it("keeps notes and frames in the file, and out of the plan", () => {
    const plain = chain(source(), window(), sink());
    const box = { id: "a", text: "<b>${x}</b>\n", x: -5, y: 0, width: 100, height: 50 };
    const annotated = read({ ...plain, notes: [box], frames: [box] });
    expect(loadTopology(serializeTopology(annotated)).topology).toMatchObject({
      notes: [box],
      frames: [box],
    });
    expect(planOf(annotated)).toEqual(planOf(plain));
    expect(problemsOf({ ...plain, notes: [{ ...box, width: 0 }] })).toEqual([
      "error bad-document notes[0].width",
    ]);
  });
});

import type { Note, SourceSample } from "@casement/runner/api";
import {
  checkTopology,
  compileExpression,
  createTimeReader,
  describeTimeGuesses,
  emptyTopology,
  nodesOfType,
  plainAccess,
  type TopologyNode,
} from "@casement/topology";

/** Enough to settle day and month in most files, and quick enough for every keystroke. */
const recordsRead = 2000;

/** How the source's `time` comes out on its sample, so that a misread shows before anything is deployed. */
export function timeNotes(node: TopologyNode, { records }: SourceSample): Note[] {
  // Checked on its own, as an error elsewhere in the draft doesn't matter here.
  const { plan } = checkTopology({ ...emptyTopology("Source"), nodes: [node] });
  const [source] = plan ? nodesOfType(plan, "source") : [];
  if (!source?.time) return [];
  const timeOf = compileExpression(source.time, plainAccess);
  const values = records
    .slice(0, recordsRead)
    .map(timeOf)
    .filter((value) => value !== null);
  const [first] = values;
  if (first === undefined) return [];

  const reader = createTimeReader(source);
  for (const value of values) reader.learn(value);
  const time = reader.read(first);
  const { lookalike } = reader.guesses;
  const packedDate = lookalike !== undefined && lookalike !== "spreadsheet";
  const subject = typeof first === "string" || packedDate ? "timeFormat" : "timeUnit";
  if (Number.isNaN(time)) return [{ subject, level: "warning", message: reader.explain(first) }];
  const example = `The first is read as ${new Date(time).toUTCString().replace("GMT", "UTC")}.`;
  const message = [example, ...describeTimeGuesses(reader.guesses)].join(" ");
  return [{ subject, level: lookalike ? "warning" : "info", message }];
}

import { rename, writeFile } from "node:fs/promises";
import { formatSavedTest, type Metrics, runSample, type SavedTest, type SinkRecord } from "@casement/engine";
import { formatSurprise, nodesOfType, type Plan, stringifyJson } from "@casement/topology";
import { scriptHostFor } from "../../engines/builtin/pipeline/script-host.ts";
import { CasementError, InputError, messageOf } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { Reporter } from "../run/report.ts";
import { findExcesses, isAmong, type Tolerance } from "../run/tolerance.ts";
import { readTopologyFile, requirePlan } from "../run/topology-file.ts";
import { compareOutput } from "./differences.ts";
import { readTestFile } from "./test-file.ts";

export interface TestOptions extends Tolerance {
  update?: boolean;
}

const SHOWN = 10;

/** `casement test`. No connector is opened: sources give the saved sample, and sinks are only listened to. */
export async function testTopology(path: string, given: string[], options: TestOptions): Promise<void> {
  const plan = requirePlan(path, await readTopologyFile(path), new Reporter(process.stderr).say);
  const files = given.length > 0 ? given : [`${path.replace(/\.(json|sql)$/i, "")}.test.json`];
  const scriptHost = await scriptHostFor(plan);
  let failed = 0;
  let remedy = "";
  for (const file of files) {
    const test = await readTestFile(file);
    checkSources(file, test, plan);
    const excesses: string[] = [];
    const onEnd = (metrics: Metrics) => excesses.push(...describeExcesses(metrics, options));
    const actual = runSample(plan, test.inputs, { nowMs: test.now, scriptHost, onEnd });
    const { missing, unexpected } = compareOutput(test.expected, actual);
    const counts = `${missing.length} missing, ${unexpected.length} unexpected`;
    if (missing.length + unexpected.length + excesses.length === 0) {
      console.log(`ok ${file}: ${actual.length} ${actual.length === 1 ? "record" : "records"} as expected`);
    } else if (options.update && excesses.length === 0) {
      await replaceFile(file, formatSavedTest({ ...test, expected: actual }));
      console.log(`updated ${file}: there were ${counts}`);
    } else {
      failed++;
      if (excesses.length === 0) remedy = " If the new output is right, add --update.";
      console.log(
        [`FAILED ${file}: ${counts}`, ...listed("-", missing), ...listed("+", unexpected), ...excesses].join(
          "\n",
        ),
      );
    }
  }
  if (failed > 0) {
    throw new CasementError(`${failed} of ${files.length} tests failed.${remedy}`);
  }
}

function describeExcesses(metrics: Metrics, tolerance: Tolerance): string[] {
  const surprises = metrics.surprises.filter((surprise) => isAmong(surprise, tolerance.failOn));
  return [...surprises.map(formatSurprise), ...findExcesses(metrics, tolerance)].map(
    (line) => `  ${printable(line)}`,
  );
}

/** A renamed source would get no records, and a test that expects little could then pass by accident. */
function checkSources(file: string, { inputs }: SavedTest, plan: Plan): void {
  const sources = nodesOfType(plan, "source").map(({ id }) => id);
  const stray = Object.keys(inputs).find((id) => !sources.includes(id));
  if (stray !== undefined) {
    throw new InputError(
      `${file} has input for "${stray}", which is no source. The sources: ${sources.join(", ")}.`,
    );
  }
  const unfed = sources.find((id) => !Object.hasOwn(inputs, id));
  if (unfed !== undefined) {
    throw new InputError(
      `${file} has no input for the source "${unfed}". Add a list to "inputs", even an empty one.`,
    );
  }
}

function listed(sign: string, records: SinkRecord[]): string[] {
  const lines = records.slice(0, SHOWN).map((record) => `  ${sign} ${stringifyJson(record)}`);
  return records.length > SHOWN ? [...lines, `  ${sign} and ${records.length - SHOWN} more`] : lines;
}

/** The sample may be the only copy, so it is never left half written. */
async function replaceFile(path: string, text: string): Promise<void> {
  try {
    await writeFile(`${path}.new`, text);
    await rename(`${path}.new`, path);
  } catch (error) {
    throw new CasementError(`${path} can't be updated: ${messageOf(error)}`, { cause: error });
  }
}

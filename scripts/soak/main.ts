// Runs ten deployments under five browsers and repeated redeploys, then checks their counts and memory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Topology } from "@casement/topology";
import { type Browser, chromium } from "@playwright/test";
import { findOrInstallBrowser } from "../programs.js";
import { checkGenerated, checkPosted } from "./counts.ts";
import { MemoryLog, residentBytes } from "./memory.ts";
import { Poster } from "./poster.ts";
import { Runner } from "./runner.ts";
import { outputOf, soakTopologies, windowOf, withFilter } from "./topologies.ts";
import { Viewer } from "./viewer.ts";

const ROUND_MS = 10_000;
/** A redeploy starts a new process, which would hide a leak, so the first half is left running throughout. */
const STEADY = 5;

interface Subject {
  id: string;
  topology: Topology;
  poster: Poster | null;
}

const minutes = Number(parseArgs({ options: { minutes: { type: "string", default: "30" } } }).values.minutes);
if (!(minutes >= 1)) throw new Error("Give --minutes a number, 1 or more.");

const data = mkdtempSync(join(tmpdir(), "casement-soak-"));
const faults: string[] = [];
const memory = new MemoryLog();
const browser = await chromium.launch({ executablePath: findOrInstallBrowser(), args: ["--disable-gpu"] });
const runner = new Runner(data);
process.on("exit", () => void runner.kill("SIGTERM"));
try {
  await runner.start();
  await soak(browser);
} finally {
  await Promise.all([browser.close(), runner.kill("SIGTERM")]);
}
faults.push(...runner.log.map((line) => `the runner logged: ${line}`));
for (const fault of faults) console.error(`FAULT: ${fault}`);
if (faults.length === 0) rmSync(data, { recursive: true });
console.log(faults.length === 0 ? "Passed: flat memory and exact counts." : `Failed. Its data is in ${data}`);
process.exitCode = faults.length === 0 ? 0 : 1;

async function soak(browser: Browser): Promise<void> {
  const subjects: Subject[] = [];
  for (const topology of soakTopologies()) {
    const isPosted = topology.nodes.some(({ config }) => config.connector === "http");
    subjects.push({
      id: (await runner.deploy(topology)).id,
      topology,
      poster: isPosted ? new Poster() : null,
    });
  }
  const over = new AbortController();
  const posting = subjects.map(async ({ id, poster }) => {
    if (poster === null) return;
    const { path, token } = await (await runner.call("GET", `deployments/${id}/sources/in`)).json();
    await poster.run(runner.url + path, token, over.signal).catch((error) => faults.push(String(error)));
  });
  const viewers = [await Viewer.open(browser, `${runner.url}/deployments`)];
  for (const { id, topology } of subjects.slice(STEADY - 2, STEADY + 2)) {
    viewers.push(await Viewer.open(browser, `${runner.url}/topologies/${id}`, windowOf(topology)));
  }

  const redeployed = subjects.slice(STEADY);
  const endsAt = Date.now() + minutes * 60_000;
  let rounds = 0;
  for (; Date.now() < endsAt; rounds++) {
    const { topology } = redeployed[rounds % redeployed.length] as Subject;
    const lap = Math.floor(rounds / redeployed.length);
    await runner.deploy(lap % 2 === 0 ? withFilter(topology) : topology);
    await sleep(ROUND_MS);
    await takeReadings(viewers);
    if (rounds % 6 === 5)
      console.log(
        `${Math.max(0, Math.round((endsAt - Date.now()) / 60_000))} min to go, ${faults.length} faults`,
      );
  }
  over.abort();
  await Promise.all(posting);
  faults.push(...viewers.flatMap(({ errors }) => errors.map((error) => `a browser threw: ${error}`)));

  await sleep(ROUND_MS / 2);
  console.log(`\nAfter ${minutes} min and ${rounds} redeploys:`);
  console.table(Object.fromEntries(await Promise.all(subjects.map(stopAndCheck))));
  const summary = memory.summarize();
  console.table(
    Object.fromEntries(
      summary.map(({ name, quartersMb }) => [name, { "MB in each quarter": quartersMb.join(", ") }]),
    ),
  );
  faults.push(...summary.filter(({ flat }) => !flat).map(({ name }) => `the memory of ${name} grew`));
}

async function takeReadings(viewers: Viewer[]): Promise<void> {
  memory.add("the runner", residentBytes(runner.pid ?? 0));
  for (const { name, pid, state } of await runner.statuses()) {
    if (state === "running" && pid !== null) memory.add(name, residentBytes(pid));
    else if (state !== "starting") faults.push(`${name} is ${state}`);
  }
  for (const [index, viewer] of viewers.entries()) {
    memory.add(`browser ${index}`, await viewer.heapBytes());
    if (!(await viewer.hasMoved())) faults.push(`browser ${index} stood still`);
  }
}

async function stopAndCheck({ id, topology, poster }: Subject): Promise<[string, object]> {
  const { metrics, version } = await (await runner.call("POST", `deployments/${id}/stop`)).json();
  const lines = (await (await runner.call("GET", `files/${outputOf(topology)}`)).text()).split("\n");
  const results = lines.filter((line) => line !== "").map((line) => JSON.parse(line));
  const wrong = poster ? checkPosted(poster, metrics, results) : checkGenerated(topology, metrics, results);
  faults.push(...wrong.map((fault) => `${topology.name}: ${fault}`));
  return [
    topology.name,
    { versions: version.number, read: metrics.read, results: results.length, exact: wrong.length === 0 },
  ];
}

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { generateProject, layoutOf, packJar, pipelineSource, type Stores } from "@casement/kafka-streams";
import { requireJava } from "../../../platform/java/java.ts";
import type { Launch } from "../../interface/engine.ts";
import { compilePipeline, prepareSupport, readClasses } from "../compile.ts";
import { usesIam } from "../security.ts";
import { type Application, connectionOf } from "../state/application.ts";

/** A jar, and the version that it runs. Versions that differ only in their number of instances share one. */
export interface Build {
  /** Stands for the jar's content. */
  id: string;
  jar: string;
  /** The folder of the libraries, which jars share. */
  libraries: string;
  /** Stands for how the topology is cut into tasks. */
  layout: string;
  launch: Launch;
}

const RESOURCES = "src/main/resources/";

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** Builds the code that `casement export` gives, unless its jar is there from before. */
export async function buildApplication(
  launch: Launch,
  application: Application,
  stores: Stores,
  onStep: (step: string) => void,
): Promise<Build> {
  const { topology, plan } = launch;
  const { brokers, registry } = connectionOf(launch);
  const resources = (build: string) =>
    generateProject(topology, plan, {
      applicationId: application.id,
      stores,
      brokers,
      registryUrl: registry?.url,
      lettersTopic: application.lettersTopic,
      telemetry: { topic: application.telemetryTopic, build },
    }).filter(({ path }) => path.startsWith(RESOURCES));
  await requireJava();
  const source = pipelineSource(plan, topology.nodes);
  const support = await prepareSupport(source, {
    iam: usesIam(connectionOf(launch)),
    onProgress: () => onStep("Fetching libraries"),
  });
  const libraries = dirname(support.jars);
  // The cache names a folder after its content.
  const cacheNames = [...support.classes, dirname(libraries)].map((folder) => basename(folder));
  const id = digest([source, resources(""), cacheNames]);
  const storeNames = Object.keys(layoutOf(plan).stores).map((node) => stores.get(node)?.name);
  const build = {
    id,
    jar: join(launch.stateFolder, "builds", `${id}.jar`),
    libraries,
    layout: digest([application.id, layoutOf(plan), storeNames]),
    launch,
  };
  if (existsSync(build.jar)) return build;

  onStep("Compiling");
  const supportClasses = await Promise.all(
    support.classes.map((root) => readClasses(root, "pipeline/support")),
  );
  const files = new Map([
    ...(await compilePipeline(source, support)),
    ...supportClasses.flatMap((classes) => [...classes]),
    ...resources(id).map(({ path, text }) => [path.slice(RESOURCES.length), Buffer.from(text)] as const),
  ]);
  await mkdir(dirname(build.jar), { recursive: true });
  await writeFile(`${build.jar}.new`, packJar(files, await readdir(build.libraries)), { flush: true });
  await rename(`${build.jar}.new`, build.jar);
  return build;
}

/** Call it while nothing is being built. */
export async function removeOtherBuilds(stateFolder: string, inUse: Build[]): Promise<void> {
  const folder = join(stateFolder, "builds");
  const kept = new Set(inUse.map(({ jar }) => basename(jar)));
  for (const name of await readdir(folder)) {
    if (!kept.has(name)) await rm(join(folder, name), { recursive: true, force: true });
  }
}

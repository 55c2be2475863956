import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { generateProject, jarPath, layoutOf } from "@casement/kafka-streams";
import { quickStartFlags, requireJava, runMaven } from "../../broker/java.ts";
import type { Launch } from "../../deployments/instance.ts";
import { CasementError } from "../../errors.ts";
import { writeProject } from "../project-files.ts";
import { type Application, connectionOf } from "./application.ts";

/** A jar, and the version that it runs. Versions that differ only in their number of instances share one. */
export interface Build {
  /** Stands for the jar's content. */
  id: string;
  jar: string;
  /** Stands for how the topology is cut into tasks. */
  layout: string;
  launch: Launch;
}

const steps: [RegExp, string][] = [
  [/--- (maven-)?compiler.*:compile /, "Compiling"],
  [/--- (maven-)?shade/, "Packing the jar"],
];

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** Builds the project that `casement export` gives, unless its jar is there from before. */
export async function buildApplication(
  launch: Launch,
  application: Application,
  { signal, onStep }: { signal: AbortSignal; onStep(step: string): void },
): Promise<Build> {
  const { brokers, registry } = connectionOf(launch);
  const generate = (build: string) =>
    generateProject(launch.topology, launch.plan, {
      applicationId: application.id,
      brokers,
      registryUrl: registry?.url,
      telemetry: { topic: application.telemetryTopic, build },
    }).filter(({ path }) => path === "pom.xml" || path.startsWith("src/main/"));
  const id = digest(generate(""));
  const folder = join(launch.stateFolder, "builds");
  const build = {
    id,
    jar: join(folder, `${id}.jar`),
    layout: digest([application.id, layoutOf(launch.plan)]),
    launch,
  };
  await requireJava(existsSync(build.jar) ? "java" : "javac");
  if (existsSync(build.jar)) return build;

  onStep("Fetching libraries");
  await mkdir(folder, { recursive: true });
  const project = await mkdtemp(join(folder, "project-"));
  try {
    await writeProject(project, generate(id));
    const { status, output } = await runMaven(["-Dmaven.test.skip", "package"], {
      cwd: project,
      signal,
      // The compiler recurses into nested expressions.
      env: { MAVEN_OPTS: `${quickStartFlags.join(" ")} -Xss64m ${process.env.MAVEN_OPTS ?? ""}` },
      onOutput: (text) => {
        for (const [sign, step] of steps) if (sign.test(text)) onStep(step);
      },
    });
    if (status !== 0) {
      const errors = output
        .replaceAll(project, "")
        .split("\n")
        .filter((line) => line.includes("[ERROR]"));
      throw new CasementError(
        `Maven could not build the application.\n${errors.slice(0, 4).join("\n") || output.slice(-1000)}`,
      );
    }
    await rename(join(project, jarPath), build.jar);
    return build;
  } finally {
    await rm(project, { recursive: true, force: true });
  }
}

/** A jar takes 100 MB, so only those in use are kept. Call it while nothing is being built. */
export async function removeOtherBuilds(stateFolder: string, inUse: Build[]): Promise<void> {
  const folder = join(stateFolder, "builds");
  const kept = new Set(inUse.map(({ jar }) => basename(jar)));
  for (const name of await readdir(folder)) {
    if (!kept.has(name)) await rm(join(folder, name), { recursive: true, force: true });
  }
}

// The benchmark's own Java programs, which lie in java/.
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { resolveClassPath, simpleLogger } from "../apps/runner/src/platform/java/artifacts.ts";
import { javaProgram, requireJava, runProgram } from "../apps/runner/src/platform/java/java.ts";

/** The collector that spends the least CPU, and a heap in which it seldom runs. */
export const peerJvmFlags = ["-XX:+UseSerialGC", "-Xms6g", "-Xmx6g", "-Xmn2g"];

export async function runJava(program: "java" | "javac", args: string[]): Promise<string> {
  const { status, output } = await runProgram(javaProgram(program), args);
  if (status !== 0) throw new Error(`${program} failed:\n${output}`);
  return output;
}

/** Compiles the classes and those that they use into `folder`, and gives the arguments for `java` that reach them. */
export async function compileJava(classes: string[], artifacts: string[], folder: string): Promise<string[]> {
  await requireJava("javac");
  const libraries = await resolveClassPath("bench", [...artifacts, simpleLogger]);
  const sources = fileURLToPath(new URL("java/", import.meta.url));
  const files = classes.map((name) => `${sources}${name}.java`);
  await runJava("javac", ["-proc:none", "-cp", libraries, "-sourcepath", sources, "-d", folder, ...files]);
  return ["-cp", folder + delimiter + libraries, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"];
}

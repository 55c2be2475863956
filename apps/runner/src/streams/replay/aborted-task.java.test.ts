import { expect, test } from "vitest";
import { runJavaFile } from "../testing/java-file.ts";

test("a window's clock goes back with its store after an aborted transaction", async () => {
  const results = '[{"windowStart":0,"windowEnd":10,"n":2}]';
  expect(await runJavaFile("AbortedTask.java")).toEqual([results, results]);
});

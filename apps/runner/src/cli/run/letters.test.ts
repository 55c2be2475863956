import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chain, fileSource, tableSink } from "@casement/test-kit";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";

test("a run with state keeps its dead letters, and the next sends a mended one once", async () => {
  const folder = tempFolder();
  const place = [join(folder, "job.json"), "--state", join(folder, "state")];
  writeFileSync(place[0], JSON.stringify(chain(fileSource(), tableSink())));
  writeFileSync(
    join(folder, "in.jsonl"),
    '{"k":"a","t":1,"v":1}\n{"k":"b","t":2,"v":NaN}\n{"k":"c","t":3,"v":3}\n',
  );
  const run = () => casement(["run", ...place]);
  const letters = (...args) => casement(["letters", ...args, ...place]);

  expect((await run()).stderr).toContain("holds 1 dead letter.");
  expect(JSON.parse((await letters("list")).stdout)).toMatchObject({
    node: "in",
    reason: "unreadable",
    origin: { line: 2 },
  });
  expect(await letters("send", "--replace", "NaN", "--with", "2")).toMatchObject({ status: 0 });
  const second = await run();
  expect(JSON.parse(second.stdout)).toMatchObject({ key: "b", value: { v: 2 } });
  const [third, causes] = await Promise.all([run(), letters()]);
  expect([third.stdout, causes.stdout]).toEqual(["", "No dead letters wait.\n"]);
});

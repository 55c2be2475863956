import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@casement/test-kit/vitest";
import { pino } from "pino";
import { expect, test } from "vitest";
import { AuditLog } from "./audit-log.ts";

const silent = pino({ level: "silent" });
const ada = { by: "Ada", via: "app" };
const idsOf = async (audit, query) =>
  (await audit.read({ limit: 100, ...query })).entries.map(({ id }) => id);

test("lets the oldest file give way, and pages through the rest with no gap", async () => {
  const folder = tempFolder();
  const open = () => new AuditLog(folder, silent, { files: 3, fileBytes: 300 });
  for (let count = 0; count < 22; count++) open().record(ada, { action: "pause", target: "Orders" });
  expect(readdirSync(join(folder, "audit"))).toEqual(["13.jsonl", "17.jsonl", "21.jsonl"]);

  const pages = [];
  for (let before = Number.MAX_SAFE_INTEGER; before !== null; ) {
    const { entries, next } = await open().read({ limit: 5, before });
    pages.push(entries.map(({ id }) => id));
    before = next;
  }
  expect(pages).toEqual([
    [22, 21, 20, 19, 18],
    [17, 16, 15, 14, 13],
  ]);
});

test("goes on after a line that a crash cut short, and filters", async () => {
  const folder = tempFolder();
  new AuditLog(folder, silent).record(ada, {
    action: "deploy",
    target: "Orders",
    topology: "a1",
    detail: "Version 1",
  });
  appendFileSync(join(folder, "audit", "1.jsonl"), '{"id":2,"at":17');
  const audit = new AuditLog(folder, silent);
  audit.record({ by: "ci", via: "api" }, { action: "connection.add", target: "shop\nline" });
  const { at } = (await audit.read({ limit: 1, before: 2 })).entries[0];

  for (const [query, ids] of [
    [{}, [2, 1]],
    [{ by: "ada" }, [1]],
    [{ action: "connection" }, [2]],
    [{ action: "connection.delete" }, []],
    [{ target: "a1" }, [1]],
    [{ contains: "VERSION" }, [1]],
    [{ from: at }, [2, 1]],
    [{ to: at }, []],
  ]) {
    expect(await idsOf(audit, query), JSON.stringify(query)).toEqual(ids);
  }
});

test("puts an entry that can't be written in the runner's log", () => {
  const [folder, lines] = [tempFolder(), []];
  const audit = new AuditLog(
    folder,
    pino({ level: "error" }, { write: (line) => lines.push(JSON.parse(line)) }),
  );
  writeFileSync(join(folder, "audit"), "in the way");
  audit.record(ada, { action: "stop", target: "Orders" });
  expect(lines).toMatchObject([{ by: "Ada", action: "stop", msg: "could not write to the audit log" }]);
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseLines } from "@casement/test-kit";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";

const table = "CREATE TABLE sales (shop TEXT, n INT) WITH (connector = 'file', path = 'sales.csv');\n";

function folderWith(files: Record<string, string | Buffer>): { cwd: string } {
  const cwd = tempFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return { cwd };
}

test("runs SQL and the topology that it is drawn as alike, with a ranking in its order", async () => {
  const shops = Array.from({ length: 12 }, (_, index) => ({ shop: `00${index}`, total: 20 - index }));
  const query = `${table}SELECT shop, sum(n) AS total FROM sales GROUP BY shop ORDER BY total DESC LIMIT 11;`;
  const folder = folderWith({
    "sales.csv": `shop,n\n${shops.map(({ shop, total }) => `${shop},${total - 1}\n${shop},1\n`).join("")}`,
    // As PowerShell saves it.
    "best.sql": Buffer.from(`\ufeff${query.replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  const drawn = await casement(["sql", "best.sql", "--out", "best.json"], folder);
  expect(drawn.status, drawn.stderr).toBe(0);
  expect(JSON.parse(readFileSync(join(folder.cwd, "best.json"), "utf8")).name).toBe("best");
  for (const file of ["best.sql", "best.json"]) {
    const { rows } = await casement(["run", file, "--final"], folder);
    expect(rows.map(({ value }) => value)).toEqual(shops.slice(0, 11));
  }
});

test("points at a mistake, and exits with 2", async () => {
  const { status, stderr } = await casement(
    ["validate", "q.sql"],
    folderWith({ "q.sql": `${table}SELECT shpo FROM sales` }),
  );
  expect(status).toBe(2);
  expect(stderr).toContain(
    'error: line 2, column 8: There is no column "shpo". Did you mean "shop"?\n  SELECT shpo FROM sales\n         ^\n',
  );
});

test("the manual's SQL gives the rows that it shows", async () => {
  const manual = readFileSync(new URL("../../../../../docs/sql.md", import.meta.url), "utf8");
  const blocks = [...manual.matchAll(/^```\w+ name=(\S+)\n(.*?)^```$/gms)];
  const { output, ...files } = Object.fromEntries(blocks.map(([, name, text]) => [name, text]));
  const { rows, stderr } = await casement(["run", "busiest.sql", "--final"], folderWith(files));
  expect(
    rows.map(({ value }) => value),
    stderr,
  ).toEqual(parseLines(output));
});

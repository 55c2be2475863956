import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node } from "@casement/test-kit";
import { tempFolder } from "@casement/test-kit/vitest";
import { limits } from "@casement/topology";
import { expect, test } from "vitest";
import { ComponentStore } from "./components.ts";

const above = (least) => ({ name: "Large", nodes: [node("large", "filter", { where: `n > ${least}` })] });

test("reads a version once for its list, and refuses one past the limit", async () => {
  const data = tempFolder();
  const store = new ComponentStore(data, expect.unreachable);
  const numbers = async () => (await store.versions("Large")).map(({ version }) => version);
  store.add(above(1), "ada");
  expect(await numbers()).toEqual([1]);
  const folder = join(data, "components", readdirSync(join(data, "components"))[0]);
  store.add(above(2), "ada");
  writeFileSync(join(folder, "1.json"), "not read again");
  expect(await numbers()).toEqual([2, 1]);

  for (let number = 3; number < limits.componentVersions; number++)
    copyFileSync(join(folder, "2.json"), join(folder, `${number}.json`));
  expect(store.add(above(3), "ada").component.version).toBe(1000);
  expect(() => store.add(above(4), "ada")).toThrow("the limit of 1000 versions");
  expect(store.add(above(3), "ada").isNew).toBe(false);

  store.delete("Large");
  store.add(above(4), "bob");
  expect(await store.versions("Large")).toMatchObject([{ version: 1, savedBy: "bob" }]);
});

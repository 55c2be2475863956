import { randomBytes } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@casement/test-kit/vitest";
import { afterEach, expect, test, vi } from "vitest";
import { ConnectionStore } from "./connections.ts";
import { openStore } from "./store.ts";

afterEach(() => vi.unstubAllEnvs());

const hook = (Key, changes = {}) => ({
  kind: "http",
  name: "hook",
  origin: "https://a.invalid",
  headers: { Key },
  ...changes,
});
const open = async (data) => (await openStore(data, () => {})).close();
const stored = (data) => readFileSync(join(data, "connections.json"), "utf8");
const secretsIn = (data) => {
  const store = new ConnectionStore(data);
  return [store.resolve("cluster").sasl.password, store.resolve("hook").headers.Authorization];
};
const SECRETS = ["fixture-password", "Bearer fixture-secret"];

/** What a release wrote, with its secrets in the clear. */
function released(fixture = "format-1-mid-stream/data") {
  const data = tempFolder();
  for (const name of ["casement.json", "connections.json"])
    cpSync(new URL(`fixtures/${fixture}/${name}`, import.meta.url), join(data, name));
  return data;
}

function outsideKey() {
  const path = join(tempFolder(), "key");
  writeFileSync(path, randomBytes(32).toString("base64"));
  vi.stubEnv("CASEMENT_KEY_FILE", path);
  return path;
}

test("a released folder's secrets are encrypted as it opens, and a copy of it opens anywhere", async () => {
  const data = released();
  const before = new ConnectionStore(data).list();
  expect(secretsIn(data)).toEqual(SECRETS);
  await open(data);
  expect(stored(data)).not.toContain("fixture-");
  expect(statSync(join(data, "secret.key")).mode & 0o077).toBe(0);

  const copy = tempFolder();
  cpSync(data, copy, { recursive: true, filter: (path) => !path.endsWith("lock") });
  await open(copy);
  expect([secretsIn(copy), new ConnectionStore(copy).list(), stored(copy)]).toEqual([
    SECRETS,
    before,
    stored(data),
  ]);
});

test.each(["secret.key", "connections.json"])(
  "a migration that is cut short at %s is taken up again",
  async (name) => {
    const data = released();
    const before = stored(data);
    // A folder in the place of the staged file fails the write.
    const staged = join(data, `${name}.staged`);
    mkdirSync(staged);
    await expect(open(data)).rejects.toThrow(/Could not save/);
    expect(stored(data)).toBe(before);

    rmSync(staged, { recursive: true });
    writeFileSync(staged, "half a");
    await open(data);
    expect([secretsIn(data), stored(data).includes("fixture-"), existsSync(staged)]).toEqual([
      SECRETS,
      false,
      false,
    ]);
  },
);

test("secrets move to an outside key, also if a crash left the folder's own behind", async () => {
  const data = released();
  await open(data);
  const own = readFileSync(join(data, "secret.key"));
  outsideKey();
  await open(data);
  writeFileSync(join(data, "secret.key"), own);
  await open(data);
  expect([secretsIn(data), existsSync(join(data, "secret.key"))]).toEqual([SECRETS, false]);
});

test("a missing or wrong key is named, and nothing is lost", async () => {
  const data = released();
  const key = outsideKey();
  await open(data);
  const before = [stored(data), readdirSync(data)];

  renameSync(key, `${key}.away`);
  await expect(open(data)).rejects.toThrow(/CASEMENT_KEY_FILE names .*key, and there is no such file/);
  outsideKey();
  await expect(open(data)).rejects.toThrow(/The key in .* doesn't fit/);
  vi.stubEnv("CASEMENT_KEY_FILE", undefined);
  await expect(open(data)).rejects.toThrow(/There is no key at .*secret.key/);
  expect(() => new ConnectionStore(data).save(hook("new", { name: "a" }))).toThrow(/There is no key/);
  expect([stored(data), readdirSync(data)]).toEqual(before);

  vi.stubEnv("CASEMENT_KEY_FILE", `${key}.away`);
  await open(data);
  expect(secretsIn(data)).toEqual(SECRETS);
});

test("an encrypted secret is of no use under another connection's name", () => {
  const data = tempFolder();
  new ConnectionStore(data).save(hook("s3cret"));
  writeFileSync(join(data, "connections.json"), stored(data).replace('"hook"', '"other"'));
  expect(() => new ConnectionStore(data).resolve("other")).toThrow(/can't be decrypted/);
});

test("a new reference reaches only the variables that are set aside", () => {
  const store = new ConnectionStore(tempFolder());
  const read = (env) => store.resolveUnsaved(hook({ env })).headers.Key;
  vi.stubEnv("CASEMENT_SECRET_A", "a");
  vi.stubEnv("OTHER", "b");
  expect(read("CASEMENT_SECRET_A")).toBe("a");
  expect(() => read("OTHER")).toThrow(/can't come from the variable OTHER/);
  expect(() => store.save(hook({ env: "OTHER" }))).toThrow(/can't come from the variable OTHER/);
  vi.stubEnv("CASEMENT_ALLOWED_ENV", "X, OTHER");
  expect(read("OTHER")).toBe("b");
});

test("a released folder's variable goes on working, but only for the address that it had", () => {
  const store = new ConnectionStore(released("format-1"));
  vi.stubEnv("REGISTRY_PASSWORD", "kept");
  const saved = store.save(store.list()[0]);
  expect(store.resolve("default").registry.password).toBe("kept");
  const moved = { ...saved, registry: { ...saved.registry, url: "https://other.invalid" } };
  expect(() => store.save(moved)).toThrow(/can't come from the variable REGISTRY_PASSWORD/);
});

test("a file is read afresh each time, and only from the folder that is set aside", async () => {
  const [data, root] = [tempFolder(), tempFolder()];
  const store = new ConnectionStore(data);
  const folder = join(root, "secrets");
  mkdirSync(folder);
  writeFileSync(join(root, "private"), "no");
  symlinkSync(join(root, "private"), join(folder, "link"));
  expect(() => store.save(hook({ file: "key" }))).toThrow(
    /only if Casement is started with CASEMENT_SECRETS_DIR/,
  );

  vi.stubEnv("CASEMENT_SECRETS_DIR", folder);
  expect(store.save(hook({ file: "key" })).headers).toEqual({ Key: { file: "key" } });
  expect(() => store.resolve("hook")).toThrow(/from the file "key", which can't be read/);
  for (const value of ["first", "second"]) {
    writeFileSync(join(folder, "key"), `${value}\n`);
    expect(store.resolve("hook").headers.Key).toBe(value);
  }
  for (const encoding of ["utf8", "utf16le"]) {
    writeFileSync(join(folder, "key"), "\ufefffrom Windows\r\n", encoding);
    expect(store.resolve("hook").headers.Key).toBe("from Windows");
  }
  for (const file of ["../private", join(root, "private"), "link"])
    expect(() => store.resolveUnsaved(hook({ file }))).toThrow(/not a file inside/);

  await expect(open(join(folder, "data"))).rejects.toThrow(/must lie apart from the data folder/);
  vi.stubEnv("CASEMENT_KEY_FILE", join(folder, "key"));
  await expect(open(data)).rejects.toThrow(/must lie apart from the key/);
});

// The peer of the HTTP sink: posts each line of a file until it succeeds. It keeps no order and saves nothing.
import { readFileSync } from "node:fs";
import { Pool } from "undici";

const [file = "", url = "", concurrency] = process.argv.slice(2);
const { origin, pathname: path } = new URL(url);
const pool = new Pool(origin, { connections: Number(concurrency) });
const headers = { "content-type": "application/json" };
const bodies = readFileSync(file, "utf8").trimEnd().split("\n").values();

async function work() {
  for (const body of bodies) {
    for (let status = 0; status !== 200; ) {
      const reply = await pool.request({ method: "POST", path, headers, body });
      await reply.body.dump();
      status = reply.statusCode;
    }
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));
await pool.close();

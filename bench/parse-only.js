// The yardstick for `casement run`: it splits a file into lines, parses each, and does nothing else.
import { createReadStream } from "node:fs";

let records = 0;
let rest = "";
for await (const chunk of createReadStream(process.argv[2], {
  encoding: "utf8",
  highWaterMark: 256 * 1024,
})) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  for (const line of lines) if (JSON.parse(line) !== null) records++;
}
console.error(`read ${records}, written 0, dropped 0`);

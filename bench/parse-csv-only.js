// The yardstick for `casement run` on CSV: papaparse cuts a file into rows of text, and nothing else is done.
import { createReadStream } from "node:fs";
import Papa from "papaparse";

let rows = 0;
Papa.parse(createReadStream(process.argv[2], { encoding: "utf8", highWaterMark: 256 * 1024 }), {
  delimiter: ",",
  chunk: ({ data }) => {
    rows += data.length;
  },
  complete: () => console.error(`read ${rows - 1}, written 0, dropped 0`),
});

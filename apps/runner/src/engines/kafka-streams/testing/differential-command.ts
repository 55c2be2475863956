// npm run differential -- [--cases 2000] [--from 0] [--rocksdb] [--repartitions] [--alerts] [--relational] [--show]
import { parseArgs } from "node:util";
import { stringifyJson } from "@casement/topology";
import { compareEngines } from "./differential.ts";
import { alertCase, randomCase, relationalCase, unmergedCase } from "./random-cases.ts";

const CASES_PER_JVM = 500;

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: "2000" },
    from: { type: "string", default: "0" },
    rocksdb: { type: "boolean" },
    repartitions: { type: "boolean" },
    alerts: { type: "boolean" },
    relational: { type: "boolean" },
    show: { type: "boolean" },
  },
});
const [first, end] = [Number(values.from), Number(values.from) + Number(values.cases)];
const total = { rows: 0, differing: 0 };
for (let start = first; start < end; start += CASES_PER_JVM) {
  const cases = Array.from({ length: Math.min(CASES_PER_JVM, end - start) }, (_, index) =>
    (values.alerts ? alertCase : values.relational ? relationalCase : randomCase)(start + index),
  ).map((drawn) => (values.repartitions ? unmergedCase(drawn) : drawn));
  if (values.show) for (const { topology, inputs } of cases) console.log(stringifyJson({ topology, inputs }));
  const { rows, differences } = await compareEngines(cases, {
    rocksDb: values.rocksdb,
    repartitions: values.repartitions,
    onProgress: console.error,
  });
  for (const { seed, onlyBuiltin, onlyKafkaStreams } of differences) {
    console.log(`Case ${seed} differs. See it with --from ${seed} --cases 1 --show`);
    for (const row of onlyBuiltin.slice(0, 3)) console.log(`  built-in only:      ${stringifyJson(row)}`);
    for (const row of onlyKafkaStreams.slice(0, 3))
      console.log(`  Kafka Streams only: ${stringifyJson(row)}`);
  }
  total.rows += rows;
  total.differing += differences.length;
  console.log(
    `${start + cases.length - first} cases, ${total.rows} rows compared, ${total.differing} cases differ`,
  );
}
process.exitCode = total.differing > 0 ? 1 : 0;

// The Nexmark queries of packages/sql/nexmark, respelt for Flink.
import { join } from "node:path";

const time = "TIMESTAMP_LTZ(3)";
const watermark = "WATERMARK FOR date_time AS date_time - INTERVAL '4' SECOND";
const columns = {
  person: `id BIGINT, name STRING, email_address STRING, credit_card STRING, city STRING, state STRING, date_time ${time}, extra STRING`,
  auction: `id BIGINT, item_name STRING, description STRING, initial_bid BIGINT, reserve BIGINT, date_time ${time},
    expires ${time}, seller BIGINT, category BIGINT, extra STRING`,
  bid: `auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, date_time ${time}, extra STRING`,
  side_input: "`key` BIGINT, `value` STRING",
};

const spellings: [RegExp, string][] = [
  [/^--.*\n/gm, ""],
  [/INTERVAL '(\d+) seconds'/g, "INTERVAL '$1' SECOND"],
  [/(TUMBLE|HOP)\((\w+), date_time, ([^)]*)\)/g, "TABLE($1(TABLE $2, DESCRIPTOR(date_time), $3))"],
  [
    /SESSION\(bid, date_time, ([^)]*)\)/,
    "TABLE(SESSION(TABLE bid PARTITION BY bidder, DESCRIPTOR(date_time), $1))",
  ],
  // Flink takes a group for a window, which is much quicker, only if it has both bounds.
  [/(GROUP BY [\w, ]*window_start)(?=\n\))/g, "$1, window_end"],
  [/(FROM counts GROUP BY window_start), window_end/, "$1"],
  [/(GROUP BY (auction, )?)day/, "$1to_char(date_time, 'YYYY-MM-DD')"],
  [/to_char\(date_time, 'YYYY-MM-DD'\)/g, "DATE_FORMAT(date_time, 'yyyy-MM-dd')"],
  [/to_char\(date_time, 'HH24:MI'\)/g, "DATE_FORMAT(date_time, 'HH:mm')"],
  [/AS (day|minute|final)\b/g, "AS `$1`"],
  [/s\.(key|value)/g, "s.`$1`"],
  // Flink's mean of whole numbers is a whole number.
  [/avg\((\w+)\)/g, "avg(CAST(`$1` AS DOUBLE))"],
  [/\blength\(/g, "CHAR_LENGTH("],
  [/\(regexp_match\((url, '[^']*')\)\)\[2\]/g, "REGEXP_EXTRACT($1, 2)"],
  [/split_part\((url, '\/'), (\d)\)/g, "SPLIT_INDEX($1, $2 - 1)"],
  [/;\s*$/, ""],
];

export function inFlinkDialect(query: string, folder: string): string {
  // Without a watermark, mini-batches go by the wall clock and times are plain columns, which joins need.
  const hasWindows = /TUMBLE|HOP|SESSION/.test(query);
  const tables = Object.entries(columns).map(([table, own]) => {
    const path = join(folder, `${table}.jsonl`).replaceAll("'", "''");
    return `CREATE TABLE ${table} (${own}${hasWindows && table !== "side_input" ? `, ${watermark}` : ""})
      WITH ('connector' = 'filesystem', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601', 'path' = '${path}');\n`;
  });
  return tables.join("") + spellings.reduce((text, [from, to]) => text.replace(from, to), query);
}

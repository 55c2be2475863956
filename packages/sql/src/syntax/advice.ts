import type { Token } from "./tokens.ts";

/** Each pattern is tried on the words around a syntax error. */
const advice: [RegExp, string][] = [
  [
    /\bwindow (tumbling|hopping|session)\b/,
    "Put the window in FROM, as in FROM TUMBLE(t, at, INTERVAL '1 minute'), and group by window_start.",
  ],
  [/\bwithin \d|\bwithin \(/, "Bound the times in ON, as in b.at BETWEEN a.at AND a.at + INTERVAL '1 hour'."],
  [/\bemit (final|on|changes)\b/, "Leave EMIT out. A window over a table with a grace gives final results."],
  [/\bqualify\b/, "Put the query in a subquery, and filter its ROW_NUMBER in WHERE."],
  [/\bmatch_recognize\b/, "Draw a pattern node behind the query."],
  [/\bmetadata\b|\bheaders\b/, "Read it with a map on the canvas, and add the query onto that node."],
  [/\b(row|struct|map) </, "Declare the column as JSONB, and reach into it with -> and ->>."],
  [/\bformat \w+ encode\b/, "Write the format as an option, as in WITH (format = 'json')."],
  [/\bcreate sink\b/, "Declare the sink with CREATE TABLE, and fill it with INSERT INTO."],
  [/\bstatement set\b/, "Write the INSERT statements one after the other. They make one topology."],
  [/(?<!primary) key [,)]/, "Leave KEY out, and set the option key, or write PRIMARY KEY for a table."],
  [
    /\bto (second|minute|hour|day|week|month|quarter|year) \)/,
    "Write date_trunc('hour', time), with your unit.",
  ],
  [/=> table\b/, "Leave the names out, as in TUMBLE(TABLE t, DESCRIPTOR(at), INTERVAL '1' HOUR)."],
  [
    /^set '/,
    "Leave SET out. Options belong in a table's WITH, and times are in UTC unless you write AT TIME ZONE.",
  ],
  [/\bpartitioned by\b/, "Leave it out. Joins and groups bring their keys together by themselves."],
  [/\bgroup by all\b/, "List the groups, as in GROUP BY 1, 2."],
  [/[‘’“”]/, "Use straight quotes: ' around text, and \" around names."],
];

/** The nearest thing that works, for a syntax error at the token `index`. */
export function adviceAt(tokens: Token[], index: number): string {
  const around = tokens.slice(Math.max(0, index - 3), index + 3).map(({ word }) => word);
  const known = advice.find(([pattern]) => pattern.test(around.join(" ")));
  if (known) return known[1];
  const word = tokens[index]?.word;
  if (word === undefined) return "Finish it.";
  if (word === "as" && tokens.slice(0, index).some((token) => token.word === "try_cast"))
    return "Write CAST. One that fails gives null, and is counted.";
  if (/^(year|month|day|hour|minute|second)$/.test(word) && tokens[index - 1]?.word !== "(")
    return `To use it as a name, write AS ${word}.`;
  if (word === "create" || word === "insert") return "End the statement before it with a semicolon.";
  if (tokens[index - 1]?.word === ",") return "Remove the comma before it, or put a name in double quotes.";
  if (word === "as" && tokens[0]?.word === "create" && /^[,(]$/.test(tokens[index - 2]?.word ?? ""))
    return "Work the column out in a view.";
  return "Look for a missing comma or keyword before it. A name that is a keyword needs double quotes.";
}

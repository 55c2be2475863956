import fc from "fast-check";

/** By type. `#type` stands for another expression. */
const leaves = {
  int: ["i", "j", "id", "0", "2", "(-3)", "NULL::int"],
  num: ["n", "x", "1.5", "(-0.25)"],
  text: ["s", "u", "'a'::text", "''::text", "','::text", "NULL::text"],
  bool: ["p", "q", "true", "false", "NULL::bool"],
  time: ["ts", "d::timestamp", "TIMESTAMP '2024-02-29 12:00'"],
};

const forms = {
  int: [
    ..."+-*/%".split("").map((operator) => `#int ${operator} #int`),
    ...[
      "- #int",
      "abs(#int)",
      "length(#text)",
      "strpos(#text, #text)",
      "#num::int",
      "#bool::int",
      "arr[#int]",
    ],
    ...["#time::date - #time::date", "extract(week FROM #time)::int", "#text::int"],
  ],
  num: [
    "#num + #int",
    "#num * #num",
    "#num - #num",
    "#num % #num",
    "round(#num, 1)",
    "trunc(#num)",
    "#num::numeric(4, 1)",
    "extract(second FROM #time)",
  ],
  text: [
    ...[
      "#text || #text",
      "#text || #int",
      "concat(#text, #bool)",
      "substr(#text, #int, #int)",
      "substr(#text, #int)",
      "left(#text, #int)",
    ],
    ...[
      "right(#text, #int)",
      "split_part(#text, #text, #int)",
      "lpad(#text, #int % 9, #text)",
      "btrim(#text, #text)",
    ],
    ...["replace(#text, #text, #text)", "round(#num, 2)::text", "#time::text", "to_char(#time, 'Mon DD IW')"],
  ],
  bool: [
    ...Array(3)
      .fill(["#bool AND #bool", "#bool OR #bool", "NOT #bool", "#bool AND #bool OR #bool AND #bool"])
      .flat(),
    ...["=", "<>", "<", ">=", "IS DISTINCT FROM"].map((operator) => `#same ${operator} #same`),
    ...[
      "#same IN (#same, #same)",
      "#same NOT IN (#same, #same)",
      "#same BETWEEN #same AND #same",
      "#same IS NULL",
    ],
    ...["#bool IS NOT TRUE", "#bool IS FALSE", "#text LIKE '%a_%'", "#text NOT ILIKE 'A%'", "#text ~ '\\d'"],
    ...["#int = ANY (arr)", "#int < ALL (ARRAY[#int, #int])", "#int > #num", "starts_with(#text, #text)"],
  ],
  time: [
    "#time + INTERVAL '1 month 1 hour'",
    "#time - #int * INTERVAL '1 day'",
    "date_trunc('week', #time)",
    "#time + (#time - #time)",
  ],
};

const anyType = [
  ...["CASE WHEN #bool THEN #own ELSE #own END", "CASE #same WHEN #same THEN #own WHEN #same THEN #own END"],
  ...["coalesce(#own, #own)", "nullif(#own, #own)", "greatest(#own, #own)", "least(#own, #own)"],
];

type Pick = <T>(items: T[]) => T;

function sample<T>(seed: number, numRuns: number, make: (pick: Pick) => T): T[] {
  const numbers = fc.noBias(fc.infiniteStream(fc.nat()));
  return fc
    .sample(numbers, { seed, numRuns })
    .map((stream) => make((items) => items[stream.next().value % items.length]));
}

export function randomExpressions(seed: number, count: number): string[] {
  return sample(seed, count, (pick) => {
    const make = (own: string, depth: number): string => {
      if (depth === 0 || pick([0, 1, 1, 1, 1, 1]) === 0) return pick(leaves[own]);
      const named = { own, same: pick(Object.keys(leaves)) };
      const form = pick(pick([anyType, forms[own], forms[own], forms[own]]));
      return `(${form.replace(/#([a-z]+)/g, (_, type) => `(${make(named[type] ?? type, depth - 1)})`)})`;
    };
    return make(pick(["bool", "bool", ...Object.keys(leaves)]), pick([2, 3, 4]));
  });
}

export function randomRegexes(seed: number, count: number) {
  return sample(seed, count, (pick) => {
    const some = (counts: number[], make: () => string) => Array.from({ length: pick(counts) }, make);
    const quantifiers = pick([
      ["", "", "", "?", "*", "+", "{2}"],
      ["", "", "?", "*", "+"],
      ["", "*?", "+?", "??"],
    ]);
    const sequence = (depth: number): string =>
      some([1, 2, 2, 3], () => {
        const isGroup = depth > 0 && pick([true, false, false]);
        const atom = isGroup
          ? `(${some([1, 1, 2], () => sequence(depth - 1)).join("|")})`
          : pick(["a", "b", "c", ".", "[ab]", "[^a]"]);
        return atom + pick(isGroup ? ["", "", ...quantifiers] : quantifiers);
      }).join("");
    const regex = some(
      [1, 1, 1, 2],
      () => pick(["", "", "", "^"]) + sequence(2) + pick(["", "", "", "$"]),
    ).join("|");
    return { regex, texts: some([12], () => some([0, 2, 4, 6, 8], () => pick([..."abc"])).join("")) };
  });
}

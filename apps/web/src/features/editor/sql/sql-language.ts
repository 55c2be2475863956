import type { KnownRelation, SqlFunction } from "@casement/sql";
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  ifNotIn,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { PostgreSQL, SQLDialect, schemaCompletionSource } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";

export interface Vocabulary {
  relations: readonly KnownRelation[];
  functions: readonly SqlFunction[];
}

const phrases =
  `SELECT,FROM,WHERE,GROUP BY,HAVING,ORDER BY,LIMIT,DISTINCT,UNION ALL,WITH,AS,ON,USING,JOIN,INNER JOIN,LEFT JOIN,
RIGHT JOIN,FULL JOIN,CROSS JOIN,FOR SYSTEM_TIME AS OF,AND,OR,NOT,IN,EXISTS,BETWEEN,LIKE,ILIKE,IS NULL,IS NOT NULL,CASE,WHEN,THEN,ELSE,END,
CAST,FILTER,OVER,PARTITION BY,ROWS,RANGE,PRECEDING,UNBOUNDED,CURRENT ROW,ASC,DESC,INTERVAL,CREATE TABLE,CREATE VIEW,
CREATE MATERIALIZED VIEW,INSERT INTO,PRIMARY KEY,WATERMARK,DESCRIPTOR`.split(/,\s*/);
const types =
  "TEXT VARCHAR INT INTEGER BIGINT NUMERIC DECIMAL DOUBLE BOOLEAN TIMESTAMP DATE JSON JSONB".split(" ");
/** Of Postgres' reserved words, those that data likes as names. */
const reserved = new Set([
  ...phrases.join(" ").toLowerCase().split(" "),
  "user",
  "to",
  "default",
  "window",
  "offset",
  "all",
]);

/** Postgres' own list has hundreds of keywords, such as `name` and `value`, which would colour half the columns. */
const dialect = SQLDialect.define({
  ...PostgreSQL.spec,
  keywords: phrases.join(" ").toLowerCase(),
  types: types.join(" ").toLowerCase(),
});

const keywords = [...phrases, ...types].map((label): Completion => ({ label, boost: -2 }));

export function quoteName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) && !reserved.has(name.toLowerCase())
    ? name
    : `"${name.replaceAll('"', '""')}"`;
}

function nameOption(label: string, detail: string, boost: number): Completion {
  return { label, detail, boost, apply: quoteName(label) };
}

const columnOption = ({ name, type }: KnownRelation["columns"][number]) => nameOption(name, type, 2);

/** After a dot, the library knows which table an alias stands for. */
function completeQualified(context: CompletionContext, { relations }: Vocabulary) {
  const schema = Object.fromEntries(
    relations.map(({ name, columns }) => [name.replaceAll(".", "\\."), columns.map(columnOption)]),
  );
  return schemaCompletionSource({ dialect, schema })(context);
}

export function completeSql(
  context: CompletionContext,
  vocabulary: Vocabulary,
): CompletionResult | null | Promise<CompletionResult | null> {
  if (context.matchBefore(/[\p{L}_"][\p{L}\p{N}_"]*\.[\p{L}\p{N}_]*/u))
    return completeQualified(context, vocabulary);
  const word = context.matchBefore(/[\p{L}\p{N}_]+/u);
  if (word ? /^\d/.test(word.text) : !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const text = context.state.doc.toString();
  const before = text.slice(text.lastIndexOf(";", from - 1) + 1, from);
  // A name that is being made up has nothing to complete, and Enter must stay a line break.
  if (/\b(as|view|table)\s+$/i.test(before)) return null;

  const { relations, functions } = vocabulary;
  const wantsTable = /\b(from|join|into)\s+$|\b(tumble|hop|session)\s*\(\s*$/i.test(before.slice(-40));
  const words = new Set(
    `${before}${text.slice(from).split(";", 1)[0]}`.toLowerCase().split(/[^\p{L}\p{N}_]+/u),
  );
  const named = relations.filter(({ name }) => words.has(name.toLowerCase()) || quoteName(name) !== name);
  const bounds = ["tumble", "hop", "session"].some((name) => words.has(name))
    ? ["window_start", "window_end"]
    : [];
  const columns = [
    ...(named.length > 0 ? named : relations).flatMap((relation) => relation.columns),
    ...bounds.map((name) => ({ name, type: "timestamp" })),
  ];
  const options = [
    ...relations.map(({ name, kind }) => nameOption(name, kind, wantsTable ? 3 : 0)),
    ...(wantsTable
      ? []
      : [...new Map(columns.map((column) => [column.name, columnOption(column)])).values(), ...keywords]),
    ...functions.map(({ name, signature, help }) =>
      snippetCompletion(`${name}(\${})`, {
        label: name,
        detail: signature.slice(name.length),
        info: help,
        boost: -1,
      }),
    ),
  ];
  // A word that is whole needs no list, which would take the Enter that ends its line.
  const typed = word?.text.toLowerCase();
  const isWhole =
    reserved.has(typed ?? "") || [...relations, ...columns].some(({ name }) => name.toLowerCase() === typed);
  return isWhole && !context.explicit ? null : { from, options };
}

export function sqlLanguage(vocabulary: () => Vocabulary): Extension {
  const complete = ifNotIn(["String", "LineComment", "BlockComment", "QuotedIdentifier"], (context) =>
    completeSql(context, vocabulary()),
  );
  return [
    dialect.language,
    autocompletion({ icons: false, override: [complete] }),
    lineNumbers(),
    EditorView.lineWrapping,
  ];
}

import { checkTopology, emptyTopology } from "@casement/topology";
import { loadModule } from "libpg-query";
import { FollowOnError, Script } from "../binding/script.ts";
import { lower } from "../lowering/lower.ts";
import { sqlLimits } from "../model/limits.ts";
import type { Remark, TextRange } from "../model/range.ts";
import { Refusal } from "../model/refusal.ts";
import { optimise } from "../optimising/optimise.ts";
import { describeType } from "../scalars/index.ts";
import { clausesOf } from "../syntax/clauses.ts";
import { parseStatement } from "../syntax/parse.ts";
import { spellingOf, splitStatements, type Token, tokenize } from "../syntax/tokens.ts";
import type { SqlDrawing, SqlOptions } from "./api.ts";
import { tapOf, withAdded } from "./canvas.ts";
import { Problems } from "./problems.ts";

/** In a browser, call it first with the bytes of `libpg-query/wasm/libpg-query.wasm`. Node finds that file by itself. */
export async function loadSqlParser(wasm?: ArrayBuffer): Promise<void> {
  await loadModule({ wasm });
}

/** Turns SQL into a topology that is validated and laid out. Whatever is wrong with the text comes back as a problem. */
export async function drawSql(text: string, options: SqlOptions = {}): Promise<SqlDrawing> {
  await loadModule();
  const problems = new Problems(text);
  const remark: Remark = (location, message, remedy) =>
    problems.add(location, { severity: "warning", message, remedy });
  const attempt = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      if (error instanceof FollowOnError) return undefined;
      if (!(error instanceof Refusal)) throw error;
      problems.add(error.location, { severity: "error", message: error.message, remedy: error.remedy });
    }
  };

  const { onto } = options;
  const script = new Script(onto?.relations.map((relation) => tapOf(relation, onto.topology)) ?? [], remark);
  const statements = attempt(() => statementsOf(text, problems)) ?? [];
  for (const tokens of statements) {
    const isAdded = attempt(() => {
      script.add(parseStatement(tokens));
      return true;
    });
    if (!isAdded) script.brokenNames.add(createdName(tokens));
  }
  const drawn = problems.hasError
    ? undefined
    : attempt(() => draw(script, statements, options, problems, remark));
  const relations = script.entries.map(({ name, kind, fields }) => ({
    name,
    kind,
    columns: fields.map((field) => ({ name: field.name, type: describeType(field.value.type) })),
  }));
  return { topology: null, origins: new Map(), ...drawn, problems: problems.list(), relations };
}

function statementsOf(text: string, problems: Problems): Token[][] {
  if (text.length > sqlLimits.length) {
    const cause = `The SQL is longer than the limit of ${sqlLimits.length} characters.`;
    throw new Refusal(0, cause, "Keep long lists in a file, and join with it.");
  }
  const { tokens, fault } = tokenize(text);
  problems.useTokens(tokens);
  if (!fault) return splitStatements(tokens);
  problems.add(fault.location, { severity: "error", message: fault.message, remedy: fault.remedy });
  return splitStatements(tokens.slice(0, tokens.findLastIndex((token) => token.text === ";") + 1));
}

/** The name that a CREATE gives, in lower case. The statement may be too broken to parse. */
function createdName(tokens: Token[]): string {
  const keywords = /^(create|or|replace|temporary|materialized|view|table|stream|source|if|not|exists)$/;
  const name = tokens[0]?.word === "create" ? tokens.find(({ word }) => !keywords.test(word)) : undefined;
  return name ? spellingOf(name).toLowerCase() : "";
}

function draw(
  script: Script,
  statements: Token[][],
  { name = "Query", onto }: SqlOptions,
  problems: Problems,
  remark: Remark,
) {
  const outputs = script.outputs();
  if (outputs.length === 0) {
    const remedy = "End with a SELECT, or write INSERT INTO or CREATE MATERIALIZED VIEW.";
    throw new Refusal(statements.at(-1)?.[0]?.from ?? 0, "Nothing comes out of this SQL.", remedy);
  }
  const base = onto?.topology ?? emptyTopology(name);
  const items = [base.nodes, base.uses ?? [], base.frames ?? [], base.notes ?? []].flat();
  const { nodes, edges } = lower(optimise(outputs), remark).finish(items.map(({ id }) => id));
  const topology = withAdded(base, [...nodes.keys()], edges);

  const sketched = new Map([...nodes].map(([{ id }, node]) => [id, node]));
  for (const { severity, node: id, field, message, remedy } of checkTopology(topology).problems) {
    const node = sketched.get(id ?? "");
    // What was wrong on the canvas before is shown there.
    if (!node && onto) continue;
    const location = node?.optionLocations?.get(field?.split(/[.[]/)[0] ?? "") ?? node?.locations[0] ?? 0;
    problems.add(location, { severity, message, remedy, node: id });
  }
  const clauses = new Map(statements.flatMap((tokens) => [...clausesOf(tokens)]));
  const rangesOf = (locations: number[]): TextRange[] =>
    [...new Set(locations.flatMap((location) => clauses.get(location) ?? []))].sort(
      (a, b) => a.from - b.from,
    );
  return {
    topology,
    origins: new Map([...sketched].map(([id, { locations }]) => [id, rangesOf(locations)])),
  };
}

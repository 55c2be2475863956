import { closest } from "@casement/topology";
import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { sharing } from "../code/values.ts";
import { widen } from "../types/casts.ts";
import { widensTo } from "../types/common.ts";
import { describeType } from "../types/names.ts";
import { collectionFunctions } from "./collections.ts";
import { type Definition, type Kind, kinds } from "./definition.ts";
import { numberFunctions } from "./numbers.ts";
import { postgresSpellings, unrepeatable } from "./other-dialects.ts";
import { regexFunctions } from "./regex.ts";
import { textFunctions } from "./text.ts";
import { timeFunctions } from "./time.ts";

const groups = {
  Numbers: numberFunctions,
  Text: textFunctions,
  "Regular expressions": regexFunctions,
  Times: timeFunctions,
  "Arrays and JSON": collectionFunctions,
};

export interface SqlFunction {
  name: string;
  signature: string;
  help: string;
  /** Its heading in the manual. */
  group?: string;
}

const nameOf = (signature: string) => signature.slice(0, signature.indexOf("("));

/** The parser gives these nodes of their own. */
const keywordFunctions = {
  "coalesce(values...)": "The first value that isn't null.",
  "nullif(value, other)": "The value, but null where it equals the other.",
  "greatest(values...)": "The highest value. Nulls are skipped.",
  "least(values...)": "The lowest value. Nulls are skipped.",
};

/** For the editor's completion and the docs. A name comes once for each of its forms. */
export const sqlFunctions: readonly SqlFunction[] = [
  ...Object.entries(keywordFunctions).map(([signature, help]) => ({ signature, help, group: "Conditional" })),
  ...Object.entries(groups).flatMap(([group, forms]) =>
    forms.flatMap(({ signature, help }) => (help ? { signature, help, group } : [])),
  ),
].map((entry) => ({ name: nameOf(entry.signature), ...entry }));

const byName = new Map<string, Definition[]>();
for (const form of Object.values(groups).flat()) {
  const name = nameOf(form.signature);
  byName.set(name, [...(byName.get(name) ?? []), form]);
}

/** Refuses a name that isn't known. */
export function formsOf(name: string): Definition[] {
  const forms = byName.get(name);
  if (forms) return forms;
  if (unrepeatable.has(name)) refuseUnrepeatable(`${name}()`);
  const spelling = postgresSpellings.get(name);
  if (spelling) refuse(`The function ${name} isn't supported.`, `Write ${spelling}.`);
  const near = closest(
    name,
    sqlFunctions.map((entry) => entry.name),
  );
  return refuse(
    `There is no function ${name} that can be used here.`,
    near ? `Did you mean ${near}?` : "docs/sql-functions.md lists the functions.",
  );
}

export function refuseUnrepeatable(what: string): never {
  return refuse(
    `${what} isn't supported, as the same input must always give the same results.`,
    "Use a column of the record, such as its time.",
  );
}

const kindAt = ({ takes }: Definition, index: number): Kind => takes[index] ?? takes.at(-1) ?? "any";

function fits(type: SqlType, kind: Kind): boolean {
  const wanted = kinds[kind];
  return wanted ? widensTo(type, wanted) : kind === "any" || type.name === "array";
}

function accepts(form: Definition, args: Scalar[]): boolean {
  const { signature, takes } = form;
  const least = takes.length - (signature.match(/\?/g)?.length ?? 0);
  const most = signature.includes("...") ? Infinity : takes.length;
  return (
    args.length >= least &&
    args.length <= most &&
    args.every(({ type }, index) => fits(type, kindAt(form, index)))
  );
}

/** Picks the form, and gives quoted literals their types. Other arguments keep theirs, which hold the same values. */
function resolve(name: string, args: Scalar[]): { form: Definition; args: Scalar[] } {
  const fitting = formsOf(name).filter((form) => accepts(form, args));
  // Where it can, Postgres takes a quoted literal for text.
  const form =
    fitting.find((each) =>
      args.every(({ type }, index) => type.name !== "unknown" || kindAt(each, index) === "text"),
    ) ?? fitting[0];
  if (!form) {
    const written = formsOf(name)
      .map(({ signature }) => signature)
      .join(" or ");
    const given = args.map(({ type }) => describeType(type)).join(", ");
    refuse(
      `There is no function ${name}(${given}).`,
      `Write ${written}, and cast an argument of another type, as in x::numeric or x::text.`,
    );
  }
  const typed = args.map((arg, index) =>
    arg.type.name === "unknown" ? widen(arg, kinds[kindAt(form, index)] ?? arg.type) : arg,
  );
  return { form, args: typed };
}

export function callFunction(name: string, given: Scalar[]): Scalar {
  const { form, args } = resolve(name, given);
  return sharing(args, form.translate);
}

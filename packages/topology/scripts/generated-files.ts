import { readFileSync } from "node:fs";
import { buildParserFile } from "@lezer/generator";
import { topologySchema } from "../src/compile/document/json-schema.ts";
import { referenceTables } from "./reference-tables.ts";

const inPackage = (path: string) => new URL(`../${path}`, import.meta.url);

/** Each committed file that is made from the source, with the text that it should have. */
export function generatedFiles(): [URL, string][] {
  const grammar = readFileSync(inPackage("src/expressions/parser/expression.grammar"), "utf8");
  const pages = ["nodes", "expressions", "scripts", "guarantees", "boards"].map((page) =>
    inPackage(`../../docs/${page}.md`),
  );
  return [
    [
      inPackage("src/expressions/parser/parser.generated.ts"),
      buildParserFile(grammar, { typeScript: true }).parser,
    ],
    [inPackage("../../docs/topology.schema.json"), `${JSON.stringify(topologySchema(), null, 2)}\n`],
    ...pages.map((page): [URL, string] => [page, withTables(readFileSync(page, "utf8"))]),
  ];
}

/** Replaces the table under each `<!-- generated: name -->`. */
function withTables(page: string): string {
  const tables = referenceTables();
  return page.replace(/^(<!-- generated: (.+) -->\n)(?:\|.*\n)*/gm, (_, marker: string, name: string) => {
    if (!tables.has(name)) throw new Error(`There is no table "${name}".`);
    return `${marker}${tables.get(name)}\n`;
  });
}

import { readFileSync } from "node:fs";
import { buildParserFile } from "@lezer/generator";

const inPackage = (path: string) => new URL(`../${path}`, import.meta.url);

/** Each committed file that is made from the source, with the text that it should have. */
export async function* generatedFiles(): AsyncGenerator<[URL, string]> {
  const grammar = readFileSync(inPackage("src/expressions/expression.grammar"), "utf8");
  yield [
    inPackage("src/expressions/parser.generated.ts"),
    buildParserFile(grammar, { typeScript: true }).parser,
  ];
}

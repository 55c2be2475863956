import {
  drawSql,
  loadSqlParser,
  type SqlDrawing,
  type SqlFunction,
  type SqlOptions,
  sqlFunctions,
} from "@casement/sql";
import { expose } from "comlink";
import wasmUrl from "libpg-query/wasm/libpg-query.wasm?url";
import { type Outline, outlineOf } from "./outline.ts";

export interface Compiled extends SqlDrawing {
  /** The text that the positions are in. */
  text: string;
  outline: Outline | null;
}

const loading = fetch(wasmUrl).then(async (reply) => loadSqlParser(await reply.arrayBuffer()));

const compiler = {
  functions: (): readonly SqlFunction[] => sqlFunctions,
  async compile(text: string, options: SqlOptions): Promise<Compiled> {
    await loading;
    const drawing = await drawSql(text, options);
    return { ...drawing, text, outline: drawing.topology && outlineOf(drawing.topology, drawing.origins) };
  },
};

export type Compiler = typeof compiler;

expose(compiler);

import { type FileSourcePlan, isParquet, type Json } from "@casement/topology";
import type { Resources } from "../../api/context.ts";
import type { TextReader } from "../../api/source-definition.ts";
import { RecordDecoder } from "../formats/decode-records.ts";
import { chooseFormat } from "../formats/formats.ts";
import { openText } from "../formats/text-stream.ts";
import { fileAt } from "../stat.ts";
import { asBookmark } from "./bookmark.ts";

/** Past any header. */
const LINE = 2 ** 30;

/** Reads single rows by the header and the guesses of the file that they stood in. Null for JSON, and if it is gone. */
export async function openTextReader(
  options: FileSourcePlan,
  { resolvePath }: Resources,
  { file, hint }: { file: string | null; hint: Json },
): Promise<TextReader | null> {
  const plan = { ...options, path: file ?? options.path };
  const path = resolvePath(plan.path);
  if (isParquet(plan) || !(await fileAt(path))) return null;
  const start = file === null ? asBookmark(hint) : null;
  const text = await openText(path, plan.encoding ?? start?.encoding ?? null);
  await text.chunks.return();
  const note = (): void => {};
  const guesses = { ...start?.guesses };
  const format = chooseFormat({
    head: text.head.subarray(0, start?.sample.bytes),
    headIsAll: start?.sample.isAll ?? text.headIsAll,
    options: plan,
    guesses,
    state: null,
    decoder: new RecordDecoder(text.encoding, note),
    needsSpellings: true,
    writtenColumns: [],
    note,
  });
  if (guesses.format === "json" || guesses.format === "jsonl") return null;

  return (row) => {
    const bytes = Buffer.from(row);
    const batch = format.toBatch(bytes, format.frame(bytes, LINE, true));
    if (batch.count !== 1 || !("values" in batch))
      return { fault: `This text has ${batch.count} rows, and not 1.` };
    const unreadable = batch.unreadable?.get(0);
    return unreadable
      ? { fault: unreadable.message }
      : { value: batch.values[0] ?? null, spellings: batch.spellings?.get(0) };
  };
}

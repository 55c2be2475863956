import { limits } from "@casement/topology";
import { useRef, useState } from "react";
import { formatBytes } from "../../../widgets/index.ts";
import { readStored, writeStored } from "../../../widgets/storage.ts";

/** For a browser that refuses its storage: this outlasts the dialog, if not the page. */
const unstored = new Map<string, string>();

export interface KeptText {
  text: string;
  isStored: boolean;
  setText(text: string): void;
  /** Puts an example or a file in place of the text. */
  replace(text: string): void;
  /** What the user had written before that. */
  replaced: string | null;
  restore(): void;
}

/** The text is written to the browser's storage at every edit, so that no way of leaving loses it. */
export function useKeptText(scope: string, starter: string): KeptText {
  const key = `casement.sql.${scope}`;
  const [text, show] = useState(() => unstored.get(key) ?? readStored(key) ?? starter);
  const [replaced, setReplaced] = useState<string | null>(null);
  const given = useRef<string>(null);
  function setText(next: string): void {
    show(next);
    if (writeStored(key, next)) unstored.delete(key);
    else unstored.set(key, next);
  }
  return {
    text,
    isStored: !unstored.has(key),
    setText,
    replaced,
    replace(next) {
      if (![starter, next, "", given.current].includes(text)) setReplaced(text);
      given.current = next;
      setText(next);
    },
    restore() {
      setText(replaced ?? text);
      setReplaced(null);
    },
  };
}

/** With line breaks as the editor has them, so that positions agree. */
export async function readSqlFile(file: File): Promise<string> {
  if (file.size > limits.documentBytes)
    throw new Error(`${file.name} is ${formatBytes(file.size)}, too large for a query.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Windows' tools save SQL as UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name} isn't text in UTF-8. Save it in that encoding.`);
  }
}

import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button.tsx";
import { toast } from "./toast.tsx";

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.", "good");
  } catch {
    toast("The browser won't copy from this page. Select the text and copy it by hand.", "warning");
  }
}

/** A command to paste into a terminal. */
export function CopyBox({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure className="copy-box" aria-label={label}>
      <pre className="grow">{text}</pre>
      <IconButton icon={Copy} size="small" label="Copy" onClick={() => copy(text)} />
    </figure>
  );
}

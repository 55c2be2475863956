import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { completionPath, javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { indentOnInput, syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

const member = (label: string, detail: string, info: string): Completion => ({
  label,
  detail,
  info,
  boost: 1,
});

const members = new Map<string, Completion[]>(
  Object.entries({
    ctx: [
      member(
        "forward",
        "(record, port?)",
        "Emits a record. What it leaves out is taken from the incoming one.",
      ),
      member("store", "durable", "JSON by key, as durable as a window."),
    ],
    "ctx.store": [
      member("get", "(key)", "The value stored under a key."),
      member("put", "(key, value)", "Stores JSON under a key."),
      member("delete", "(key)", "Removes a key."),
      member("entries", "()", "Every [key, value] in the store."),
    ],
    record: [
      member("key", "text or null", "The record's key."),
      member("timestamp", "number", "The record's time, in epoch milliseconds."),
      member("value", "JSON", "The record's value."),
    ],
    console: ["log", "warn", "error"].map((level) =>
      member(level, "(...values)", "Shows in the inspector's log."),
    ),
  }),
);

/** `fieldsAt` gives the fields under a path into `record.value`. */
export function scriptLanguage(fieldsAt: (path: readonly string[]) => Completion[]): Extension {
  function complete(context: CompletionContext): CompletionResult | null {
    const found = completionPath(context);
    if (!found || /Comment|String/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
      return null;
    const [root, property, ...rest] = found.path;
    const options =
      root === "record" && property === "value" ? fieldsAt(rest) : members.get(found.path.join("."));
    return options ? { from: context.pos - found.name.length, options, validFor: /^\w*$/ } : null;
  }
  return [
    javascript(),
    javascriptLanguage.data.of({ autocomplete: complete }),
    autocompletion({ icons: false }),
    indentOnInput(),
  ];
}

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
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
      member("timers", "by key", "One timer for each key, in event time. It calls onTimer(timer, ctx)."),
    ],
    "ctx.store": [
      member("get", "(key)", "The value stored under a key."),
      member(
        "put",
        "(key, value, { expireAfter }?)",
        'Stores JSON under a key. With { expireAfter: "10m" }, it is removed after that much event time.',
      ),
      member("delete", "(key)", "Removes a key."),
      member("entries", "()", "Every [key, value] in the store."),
    ],
    "ctx.timers": [
      member(
        "set",
        "(key, time)",
        "Calls onTimer when the clock reaches the time. It replaces the key's timer.",
      ),
      member("get", "(key)", "The time of a key's timer, or undefined."),
      member("delete", "(key)", "Cancels a key's timer."),
    ],
    timer: [
      member("key", "text", "The key that the timer was set for."),
      member("timestamp", "number", "The time that it was set for, in epoch milliseconds."),
      member("atEnd", "boolean", "True if it fires because the input has ended."),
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
    // By the text, since on a busy machine the syntax tree lags behind the typing.
    const path = context.matchBefore(/(?:[\w$]+\??\.)+[\w$]*/)?.text.split(/\??\./) ?? [];
    const begun = path.pop();
    const { name: token } = syntaxTree(context.state).resolveInner(context.pos, -1);
    if (begun === undefined || /Comment|String/.test(token)) return null;
    const [root, property, ...rest] = path;
    const options = root === "record" && property === "value" ? fieldsAt(rest) : members.get(path.join("."));
    return options ? { from: context.pos - begun.length, options, validFor: /^\w*$/ } : null;
  }
  return [
    javascript(),
    javascriptLanguage.data.of({ autocomplete: complete }),
    autocompletion({ icons: false }),
    indentOnInput(),
  ];
}

import { textOf } from "../options/words.ts";
import type { ConnectorDefinition } from "./definition.ts";
import type { HttpSinkPlan, HttpSourcePlan } from "./plans.ts";

export const httpSource: ConnectorDefinition<HttpSourcePlan> = {
  label: "HTTP",
  help: "Takes JSON or JSON Lines posted to the deployment's own address.",
  starter: {},
  options: [],
  summarize: () => "Takes posted records",
  read: () => ({ kind: "http" }),
  identity: ({ kind }) => ({ connector: kind }),
};

function parseUrl(text: string): URL | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : null;
}

export const httpSink: ConnectorDefinition<HttpSinkPlan> = {
  label: "HTTP",
  help: "Posts each value as JSON, many keys at once and each key in order, with retries.",
  starter: {},
  options: [
    {
      name: "url",
      label: "URL",
      help: "Where each value is posted.",
      control: "text",
      required: true,
      placeholder: "https://example.com/tasks",
    },
    {
      name: "connection",
      label: "Credentials",
      help: "The named connection whose headers are sent.",
      control: "text",
      lookup: "connection",
      placeholder: "None",
    },
    {
      name: "concurrency",
      label: "Concurrency",
      help: "How many keys are worked on at once.",
      control: "number",
      integer: true,
      min: 1,
      max: 10_000,
      default: 16,
    },
    {
      name: "retries",
      label: "Retries",
      help: "How often a 5xx, a 429 or a timeout is tried again before the record has failed.",
      control: "number",
      integer: true,
      min: 0,
      max: 1_000_000,
      default: 5,
    },
    {
      name: "timeout",
      label: "Timeout",
      help: "How long one request may take.",
      control: "duration",
      minMs: 1,
      default: "10s",
    },
    {
      name: "rateLimit",
      label: "Rate limit",
      help: "The most requests a second.",
      control: "number",
      min: 0.001,
      max: 1_000_000,
      placeholder: "No limit",
    },
  ],
  summarize: (config) => `Posts to ${parseUrl(textOf(config, "url"))?.host ?? "…"}`,
  read(values, report) {
    const url = parseUrl(values.text("url"));
    if (!url) {
      const remedy = "Write it in full, as in https://example.com/tasks.";
      report({ code: "bad-option", field: "url", message: "This is not an http or https address.", remedy });
    } else if (url.username || url.password) {
      const remedy = "Put the credentials in a named connection, and set connection.";
      report({ code: "secret-in-topology", field: "url", message: "A topology holds no secrets.", remedy });
    }
    if (values.duration("timeout") > 86_400_000) {
      report({
        code: "limit",
        field: "timeout",
        message: "The timeout is over a day.",
        remedy: "Shorten it.",
      });
    }
    return {
      kind: "http",
      url: values.text("url"),
      connection: values.optional("connection", values.text),
      concurrency: values.number("concurrency"),
      retries: values.number("retries"),
      timeoutMs: values.duration("timeout"),
      rateLimit: values.optional("rateLimit", values.number),
    };
  },
  // Tasks that are waiting outlive a corrected address.
  identity: ({ kind }) => ({ connector: kind }),
};

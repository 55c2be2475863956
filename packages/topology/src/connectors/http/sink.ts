import type { SinkConnector } from "../../definitions/connector.ts";
import { keyFieldOption } from "../../definitions/key-field.ts";
import { noticeFormats } from "../../notices/formats.ts";
import { textOf } from "../../options/words.ts";
import { type BodySettings, bodyOptions, buildsBody, readBody, refuseBodyOfTable } from "./body.ts";
import { parseHttpUrl } from "./endpoint.ts";

export interface HttpSinkPlan extends BodySettings {
  kind: "http";
  /** Null takes the one that the connection holds. */
  url: string | null;
  /** The named connection that holds the credentials, if any. */
  connection: string | null;
  concurrency: number;
  /** Null tries for ever. */
  retries: number | null;
  timeoutMs: number;
  /** Requests a second, or null for no limit. */
  rateLimit: number | null;
  keyField: string | null;
}

export const httpSink: SinkConnector<HttpSinkPlan> = {
  label: "HTTP",
  help: "Posts each value as JSON, or to Slack, Teams, PagerDuty or Alertmanager. It keeps each key in order, and waits out an outage.",
  starter: {},
  options: [
    {
      name: "url",
      label: "URL",
      help: "Where each value is posted. Leave it out if the connection holds the URL.",
      control: "text",
      placeholder: "https://example.com/tasks",
    },
    {
      name: "connection",
      label: "Connection",
      help: "The named connection whose headers are sent. It can hold a secret URL too.",
      control: "text",
      lookup: "connection",
      placeholder: "None",
    },
    ...bodyOptions,
    { ...keyFieldOption, when: { bodyFormat: ["json"] } },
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
      help: "How often a task is tried again while the endpoint fails, before it is dropped. Without it, tasks wait.",
      control: "number",
      integer: true,
      min: 0,
      max: 1_000_000,
      placeholder: "No limit",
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
  summarize(config) {
    const service = Object.entries(noticeFormats).find(([format]) => format === config.bodyFormat);
    if (service) return `Posts to ${service[1]}`;
    const connection = textOf(config, "connection", "");
    if (config.url === undefined && connection !== "") return `Posts to the URL in ${connection}`;
    return `Posts to ${parseHttpUrl(textOf(config, "url"))?.host ?? "…"}`;
  },
  read(values, report) {
    const text = values.optional("url", values.text);
    const connection = values.optional("connection", values.text);
    const url = parseHttpUrl(text ?? "");
    if (text === null) {
      const remedy = "Set url, or name a connection that holds it.";
      if (connection === null && values.text("bodyFormat") !== "pagerduty")
        report({ code: "missing-option", field: "url", message: "URL is not set.", remedy });
    } else if (!url) {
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
    const body = readBody(values, report);
    const keyField = body.bodyFormat === "json" ? values.optional("keyField", values.text) : null;
    if (keyField !== null && body.body !== null) {
      report({
        code: "conflicting-options",
        field: "keyField",
        message: "The body replaces the value that the key would be written into.",
        remedy: "Remove it, and use $key in the body.",
        fix: { label: "Remove it", changes: [{ field: "keyField" }] },
      });
    }
    if (body.bodyFormat === "pagerduty" && connection === null) {
      report({
        code: "missing-option",
        field: "connection",
        message: "PagerDuty needs a routing key, which is a secret.",
        remedy: "Add a PagerDuty connection on the Connections page, and name it here.",
      });
    }
    return {
      kind: "http",
      url: text,
      connection,
      concurrency: values.number("concurrency"),
      retries: values.optional("retries", values.number),
      timeoutMs: values.duration("timeout"),
      rateLimit: values.optional("rateLimit", values.number),
      keyField,
      ...body,
    };
  },
  // Tasks that are waiting outlive a corrected address.
  identity: ({ kind }) => ({ connector: kind }),
  location: () => null,
  guarantee:
    "At least once, in order per key. Tasks are sent only once they are committed, so a repeat is the same request with the same `Idempotency-Key`.",
  kafkaStreams: "deploy",
  delivers: true,
  hasOutbox: true,
  writesChanges: "key-and-value",
  destination: ({ connection, url }) => [connection, url],
  expressions: ({ body }) => [body],
  transactionOn: () => null,
  omitsKeys: (sink) => (sink.keyField === null && !buildsBody(sink) ? "A request" : null),
  checkTable: refuseBodyOfTable,
  // A limit on retries turns an outage into drops, so it calls for a place that keeps them.
  check({ retries }, { keepsDropped }, report) {
    if (retries === null || keepsDropped()) return;
    report({
      severity: "warning",
      code: "outage-drops-tasks",
      field: "retries",
      message: "An outage that outlasts these retries drops tasks, and nothing keeps them.",
      remedy: "Remove retries to wait for the endpoint, or lead the port dropped to a file or a topic.",
      fix: { label: "Wait for the endpoint", changes: [{ field: "retries" }] },
    });
  },
};

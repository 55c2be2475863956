import { compileExpression } from "../../expressions/evaluation/compile.ts";
import { plainAccess } from "../../expressions/evaluation/evaluate.ts";
import { toKey } from "../../expressions/operators.ts";
import { type Expression, findPart } from "../../expressions/syntax/ast.ts";
import { type NoticeFormat, noticeBody, noticeFormats } from "../../notices/formats.ts";
import { type NoticedRecord, noticeOf } from "../../notices/of-record.ts";
import { choices } from "../../options/config.ts";
import type { Option } from "../../options/option.ts";
import type { OptionValues } from "../../options/values.ts";
import type { Report } from "../../problems/problem.ts";
import type { Json } from "../../values/json/json.ts";

export interface BodySettings {
  bodyFormat: NoticeFormat | "json";
  /** As JSON, the whole body. For a service, the text of the message. */
  body: Expression | null;
}

export const bodyOptions: Option[] = [
  {
    name: "bodyFormat",
    label: "Post as",
    help: "Plain JSON, or the message that a service takes. An alert's firing opens an incident there, and its resolved closes it.",
    control: "choice",
    choices: choices({ json: "JSON", ...noticeFormats }),
    default: "json",
  },
  {
    name: "body",
    label: "Body",
    help: "What is posted, in place of the value.",
    control: "expression",
    placeholder: "The record's value",
    when: { bodyFormat: ["json"] },
  },
  {
    name: "message",
    label: "Message",
    help: "The line that people read, as plain text. Without it, an alert's summary.",
    control: "expression",
    placeholder: "The alert's summary",
    when: { bodyFormat: Object.keys(noticeFormats) },
  },
];

export function readBody(values: OptionValues, report: Report): BodySettings {
  const bodyFormat = values.text<BodySettings["bodyFormat"]>("bodyFormat");
  const field = bodyFormat === "json" ? "body" : "message";
  const body = values.optional(field, values.expression);
  const lost = ["$headers", "$partition", "$offset"];
  if (body && findPart(body.ast, (part) => part.kind === "variable" && lost.includes(part.name))) {
    report({
      code: "bad-expression",
      field,
      message: "A task that waits to be posted keeps only its key, time and value.",
      remedy: "Put $headers, $partition or $offset into a field with a map in front.",
    });
  }
  return { bodyFormat, body };
}

export function buildsBody({ bodyFormat, body }: BodySettings): boolean {
  return bodyFormat !== "json" || body !== null;
}

export function refuseBodyOfTable(settings: BodySettings, report: Report): void {
  if (!buildsBody(settings)) return;
  report({
    code: "not-in-table",
    field: settings.bodyFormat === "json" ? "body" : "bodyFormat",
    message: "A body is built from an event, and this sink takes a table.",
    remedy: "Put an alert or a changes node in front of it.",
  });
}

/** What the sink posts for a record. HttpBody.java makes the same. */
export function compileBody(
  { bodyFormat, body }: BodySettings,
  sinkId: string,
  routingKey?: string,
): (record: NoticedRecord) => Json {
  const evaluate = body && compileExpression(body, plainAccess);
  if (bodyFormat === "json") return evaluate ?? ((record) => record.value);
  return (record) => {
    const message = toKey(evaluate?.(record) ?? null);
    return noticeBody(bodyFormat, noticeOf(record, sinkId, message), routingKey);
  };
}

import type { KindAt } from "../../definitions/kinds.ts";
import type { Expression } from "../../expressions/syntax/ast.ts";
import type { OptionValues } from "../../options/values.ts";
import type { Report } from "../../problems/problem.ts";
import { describeDuration, formatDuration } from "../../values/time/duration.ts";

interface Waiting {
  graceMs: number;
  closeAfterIdleMs: number | null;
}

/** The option `with` has only the first two. The others follow from `within`, `asOf` and the kinds of the inputs. */
export type JoinShape =
  | ({ with: "stream"; beforeMs: number; afterMs: number } & Waiting)
  /** Events on both sides, of which the right ones fill a lookup table. */
  | { with: "table"; loadFirst: boolean }
  | { with: "stream-forever" }
  | ({ with: "table-as-of"; historyMs: number } & Waiting)
  /** Events on the left, and a table on the right. */
  | { with: "table-rows"; loadFirst: boolean }
  /** A table on the left. */
  | { with: "two-tables"; loadFirst: boolean };

export const joinKinds = { inner: "Inner", left: "Left", outer: "Outer", semi: "Semi", anti: "Anti" };

/** A semi or anti join makes no pairs. It lets a left record through as it is, if that has a partner or if it has none. */
export function filtersLeft({ kind }: { kind?: unknown }): boolean {
  return kind === "semi" || kind === "anti";
}

export type JoinSettings = JoinShape & {
  type: "join";
  kind: keyof typeof joinKinds;
  leftKey: Expression | null;
  rightKey: Expression | null;
  where: Expression | null;
};

export const FOREVER = "forever";

export function readJoin(values: OptionValues, report: Report, kindAt: KindAt): JoinSettings {
  return {
    type: "join",
    ...(values.raw("with") === "table"
      ? readWithTable(values, report, kindAt)
      : readWithStream(values, report)),
    kind: values.text("kind"),
    leftKey: values.optional("leftKey", values.expression),
    rightKey: values.optional("rightKey", values.expression),
    where: values.optional("where", values.expression),
  };
}

function readWaiting(values: OptionValues): Waiting {
  return {
    graceMs: values.duration("grace"),
    closeAfterIdleMs: values.optional("closeAfterIdle", values.duration),
  };
}

function readWithStream(values: OptionValues, report: Report): JoinShape {
  if (values.raw("within") === FOREVER) return readForever(values, report);
  if (filtersLeft({ kind: values.raw("kind") })) {
    report({
      code: "conflicting-options",
      field: "kind",
      message: "A semi or anti join looks for partners in a table, and this join is with a stream.",
      remedy:
        'Set with to "table". For the records that find no partner in time, use a left join and then the filter right == null.',
    });
  }
  const [within, before, after] = ["within", "before", "after"].map((name) =>
    values.optional(name, values.duration),
  );
  if ((within ?? before ?? after) === null) {
    const message = "A stream join needs to know how far apart partners may be.";
    const remedy = 'Set within, for example to "5m", or before and after.';
    report({ code: "missing-option", field: "within", message, remedy });
  }
  return {
    with: "stream",
    beforeMs: before ?? within ?? 0,
    afterMs: after ?? within ?? 0,
    ...readWaiting(values),
  };
}

function readForever(values: OptionValues, report: Report): JoinShape {
  if (values.raw("kind") !== "inner") {
    report({
      code: "conflicting-options",
      field: "kind",
      message: "A join within forever must be inner, since a record never stops waiting for a partner.",
      remedy: 'Use "inner", or set within to a duration.',
      fix: { label: "Make it an inner join", changes: [{ field: "kind" }] },
    });
  }
  const isSet = (name: string) => (name === "grace" ? values.duration(name) > 0 : values.raw(name) !== null);
  for (const field of ["before", "after", "grace", "closeAfterIdle"].filter(isSet))
    refuse(field, `A join within forever ignores time, so ${field} has no meaning.`, report);
  return { with: "stream-forever" };
}

function readWithTable(values: OptionValues, report: Report, kindAt: KindAt): JoinShape {
  const isAsOf = values.boolean("asOf");
  // The default depends on the right source, so the graph settles it.
  const loadFirst = values.boolean("loadFirst");
  if (!isAsOf && kindAt("left") === "table") return { with: "two-tables", loadFirst };
  if (values.raw("kind") === "outer") {
    report({
      code: "conflicting-options",
      field: "kind",
      message: "A join of events with a table can't be outer, since right records give no output.",
      remedy:
        'Use "inner" or "left". For an outer join of two tables, put a latest node in front of the left side.',
    });
  }
  if (isAsOf) return readAsOf(values, report);
  return { with: kindAt("right") === "table" ? "table-rows" : "table", loadFirst };
}

function readAsOf(values: OptionValues, report: Report): JoinShape {
  const [historyMs, waiting] = [values.duration("history"), readWaiting(values)];
  if (values.boolean("loadFirst"))
    refuse("loadFirst", "An asOf join reads both sides in time order, so it can't load one first.", report);
  if (waiting.graceMs > historyMs) {
    const history = formatDuration(waiting.graceMs);
    report({
      code: "conflicting-options",
      field: "history",
      message: `Left records wait for ${describeDuration(waiting.graceMs)}, and versions are kept for only ${describeDuration(historyMs)}.`,
      remedy: `Set history to at least ${history}, or shorten the grace.`,
      fix: { label: `Set history to ${history}`, changes: [{ field: "history", value: history }] },
    });
  }
  return { with: "table-as-of", historyMs, ...waiting };
}

function refuse(field: string, message: string, report: Report): void {
  const fix = { label: `Remove ${field}`, changes: [{ field }] };
  report({ code: "conflicting-options", field, message, remedy: "Remove it.", fix });
}

/**
 * What tells apart the rows of a join of two tables: the left row's key, the key that both rows share, or the list of
 * both. An outer join with `where` needs the list, as two rows of one key that fail it both stay.
 */
export function rowKeyOfJoin({ kind, leftKey, rightKey, where }: JoinSettings): "left" | "shared" | "both" {
  if (filtersLeft({ kind })) return "left";
  if (rightKey !== null) return "both";
  if (kind !== "outer") return "left";
  return leftKey === null && where === null ? "shared" : "both";
}

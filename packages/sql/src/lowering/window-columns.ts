import { Refusal } from "../model/refusal.ts";
import { booleanType, columnExpr, derive, integerType } from "../plan/expr.ts";
import type { Windows } from "../plan/plan.ts";
import { infix, plus } from "../scalars/index.ts";
import { type Context, through } from "./context.ts";
import { filter } from "./rows.ts";
import { fieldValue, newField, type Stream, type Value, valueFrom } from "./stream.ts";

export function moved(value: Value, by: number, location: number): Value {
  return {
    read: (at) => ({ ...value.read(at), code: plus(value.read(at).code, by) }),
    locations: [location],
  };
}

/** Each row with the bounds of its windows as columns, which are worked out from its time. */
export function lowerWindows(
  { input, shape, time, start, end, location }: Windows,
  context: Context,
): Stream {
  if (shape.kind === "session") {
    const remedy =
      "Group them by window_start or window_end right away, and use the bounds in no condition or aggregate before that.";
    throw new Refusal(location, "A session's bounds are known only once it has closed.", remedy);
  }
  const { sizeMs, slideMs, offsetMs } = shape;
  let stream = context.lower(input);
  const own = valueFrom(time, stream);
  const isFromEpoch = own === stream.time?.value && offsetMs === 0;
  const count = Math.ceil(sizeMs / slideMs);
  let step: Value | undefined;
  if (count > 1) {
    const fields = [...stream.fields];
    const config = {
      of: `[${Array.from({ length: count }, (_, index) => index).join(", ")}]`,
      as: newField("hop", fields),
    };
    stream = {
      ...through(
        stream,
        { type: "flatten", name: `${stream.name}_hops`, config, locations: [location] },
        context,
      ),
      fields,
      unique: undefined,
    };
    step = fieldValue([config.as], integerType, false);
  }
  const read = (at: string[]) => {
    const { code } = own.read(at);
    const rest = infix(plus(code, -offsetMs), "%", slideMs);
    // Before 1970 the remainder is negative.
    const last = infix(code, "-", isFromEpoch ? rest : infix(plus(rest, slideMs), "%", slideMs));
    const back = step && infix(step.read(at).code, "*", slideMs);
    return { code: back ? infix(last, "-", back) : last, type: start.type, isNullable: false };
  };
  const first: Value = { read, locations: [location] };
  stream = {
    ...stream,
    values: new Map([...stream.values, [start, first], [end, moved(first, sizeMs, location)]]),
  };
  if (sizeMs % slideMs === 0 && !own.read([]).isNullable) return stream;
  // A row without a time is in no window, and the earliest hop may have ended before the row.
  const isInside = derive(booleanType, location, [time, columnExpr(end, location)], ([t, to]) => ({
    code: infix(t.code, "<", to.code),
    isNullable: false,
  }));
  return filter(stream, [isInside], context);
}

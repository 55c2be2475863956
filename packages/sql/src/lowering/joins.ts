import type { JsonObject } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import { booleanType, type Column } from "../plan/expr.ts";
import type { Join } from "../plan/plan.ts";
import { quoteField } from "../scalars/index.ts";
import { type Context, inputsFrom, through } from "./context.ts";
import { hasOnePartner, isOwnKey, keyOf } from "./join-conditions.ts";
import { methodOf } from "./join-methods.ts";
import { remarkKeptWindows } from "./kept-windows.ts";
import { combined, conditionCode, fieldValue, reader, remapped, type Stream, type Value } from "./stream.ts";

/** A side's values as a join's result has them. Where the side may be missing, they are null then. */
function inResult(stream: Stream, side: string, canBeMissing: boolean): Stream {
  return remapped(stream, (value): Value => {
    const { type, isNullable } = value.read([]);
    if (value.path) return fieldValue([side, ...value.path], type, isNullable || canBeMissing);
    const read = (at: string[]) => {
      const own = value.read([...at, side]);
      return canBeMissing
        ? { code: `${quoteField(...at, side)} == null ? null : ${own.code}`, type, isNullable: true }
        : own;
    };
    return { read, locations: value.locations };
  });
}

export function lowerJoin(join: Join, context: Context): Stream {
  const { left, right, options, keys, settled = [], gives } = methodOf(join, context);
  const isSingle = hasOnePartner(keys, right);
  if (join.isScalar && !isSingle) {
    const remedy = "Select an aggregate such as max, add LIMIT 1, or compare its whole primary key with =.";
    throw new Refusal(join.location, "This subquery is used as a value, and may give several rows.", remedy);
  }
  remarkKeptWindows([left, right], join.location, context);
  // A join within an interval can't be anti, but its left join says which rows found no partner.
  const isAntiByLeft = join.kind === "anti" && options.with === "stream";
  const kind = isAntiByLeft ? "left" : join.kind;
  const config: JsonObject = { ...options, kind, leftKey: keyOf(keys, "left", left) };
  const byOwnKey = options.with === "table" && isOwnKey(keys, right);
  if (!byOwnKey) config.rightKey = keyOf(keys, "right", right);
  const others = join.conditions.filter(
    (one) => !settled.includes(one) && !keys.some(({ condition }) => condition === one),
  );
  const read = (column: Column) =>
    (left.values.has(column) ? reader(left, ["left"]) : reader(right, ["right"]))(column);
  if (others.length > 0) config.where = conditionCode(others, read);

  const locations = [join.location, ...join.conditions.map(({ location }) => location)];
  const name = `${left.name}_${{ semi: "in", anti: "not_in" }[String(join.kind)] ?? "with"}_${right.name}`;
  const inputs = [...inputsFrom(left, "left"), ...inputsFrom(right, "right")];
  const outlets = [context.sketch.add({ type: "join", name, config, inputs, locations })];
  const common = { outlets, tables: combined([left, right]).tables, ...gives };
  if (kind === "semi" || kind === "anti") return { ...left, ...common };

  const first = inResult({ ...left, time: gives.time }, "left", kind === "outer");
  const values = new Map([...first.values, ...inResult(right, "right", kind !== "inner").values]);
  if (join.matched && context.needed.has(join.matched)) {
    const read = (at: string[]) => ({
      code: `${quoteField(...at, "right")} != null`,
      type: booleanType,
      isNullable: false,
    });
    values.set(join.matched, { read, locations: [join.location] });
  }
  const result: Stream = {
    ...first,
    ...common,
    time: first.time,
    values,
    fields: ["left", "right"],
    isBare: false,
    unique: isSingle && kind !== "outer" ? first.unique : undefined,
    isKeyed: left.isKeyed && byOwnKey && gives.kind === "table",
  };
  if (!isAntiByLeft) return result;
  const unmatched = {
    type: "filter" as const,
    name: `${left.name}_unmatched`,
    config: { where: "right == null" },
    locations,
  };
  return { ...through(result, unmatched, context), values: first.values };
}

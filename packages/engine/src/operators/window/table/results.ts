import { groupNames, type Json, type JsonObject, setField, type WindowPlan } from "@casement/topology";
import { JsonWriter, type Literal, literal } from "../../../records/json-writer.ts";
import type { CompactKey } from "../../../records/keys.ts";
import { StreamRecord } from "../../../records/record.ts";

export type ResultMaker = (
  key: CompactKey,
  timestamp: number,
  start: number,
  end: number,
  /** The values of the named groups, and then of the aggregates. */
  results: readonly Json[],
) => StreamRecord;

export function namedResults(
  names: readonly string[],
  results: readonly Json[],
  into: JsonObject,
): JsonObject {
  for (let index = 0; index < names.length; index++)
    setField(into, names[index] as string, results[index] as Json);
  return into;
}

/** A result that nothing downstream looks into is written straight as JSON, which is what its sink wants. */
export function createResultMaker(node: WindowPlan): ResultMaker {
  const names = [...groupNames(node), ...node.aggregates.map((aggregate) => aggregate.as)];
  if (node.reads.whole || node.reads.fields.length > 0) {
    // A copy of this is quicker than adding the fields one by one.
    const blanks = names.map(() => null);
    const template = namedResults(names, blanks, { windowStart: null, windowEnd: null });
    return (key, timestamp, start, end, results) => {
      const value = { ...template };
      value.windowStart = start;
      value.windowEnd = end;
      return new StreamRecord(key, timestamp, namedResults(names, results, value));
    };
  }

  const writer = new JsonWriter();
  const [startLabel, endLabel, closing] = [
    literal('{"windowStart":'),
    literal(',"windowEnd":'),
    literal("}"),
  ];
  const labels = names.map((name) => literal(`,${JSON.stringify(name)}:`));
  return (key, timestamp, start, end, results) => {
    writer.literal(startLabel);
    writer.number(start);
    writer.literal(endLabel);
    writer.number(end);
    for (let index = 0; index < labels.length; index++) {
      writer.literal(labels[index] as Literal);
      writer.value(results[index] as Json);
    }
    writer.literal(closing);
    return writer.toRecord(key, timestamp);
  };
}

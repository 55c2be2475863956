import type { Ending, Lineage, LineageContext } from "../../../operator-interface/lineage.ts";
import {
  type Operator,
  type OperatorContext,
  outputTo,
  type Receiver,
} from "../../../operator-interface/operator.ts";
import { Step } from "../../../operator-interface/step.ts";
import type { StreamRecord } from "../../../records/record.ts";

/** For a node that lets a record through as it is, or doesn't. */
export function passingLineage(ending: Ending): Lineage {
  return { makeupOf: () => null, whyNot: () => ending, pretend: (record) => [record] };
}

/** For a node that makes its outputs of one input. It pretends by running a second operator, which counts nothing. */
export function changingLineage(
  create: (context: OperatorContext) => Operator,
  { operatorContext }: LineageContext,
  ending: Ending,
): Lineage {
  let results: StreamRecord[] = [];
  const catching: Partial<OperatorContext> = {
    step: new Step(),
    counter: () => ({ count: 0, example: null }),
    drop() {},
    output: () => outputTo((record) => void results.push(record)),
  };
  let receive: Receiver | undefined;
  return {
    makeupOf: () => null,
    whyNot: () => ending,
    pretend(record) {
      receive ??= create(Object.assign(Object.create(operatorContext), catching)).input("in");
      results = [];
      receive(record);
      return results;
    },
  };
}

import type { PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { type OperatorFactory, takesNoEvents } from "../../operator-interface/operator.ts";
import { copyOfRow, type Row } from "../../records/change.ts";

const SIDES = ["left", "right"];

/** Both sides may have a row of one key, so a result's key also names its side. */
const keyOn = (side: string, key: string | null) => JSON.stringify([side, key]);

const createUnion: OperatorFactory<"union"> = (_, context) => {
  const out = context.tableOutput();
  const resultOf = (side: string, row: Row) => copyOfRow(row, keyOn(side, row.key));
  return {
    input: takesNoEvents,
    tables: {
      changes:
        (side) =>
        ({ key, before, after }) =>
          out.send(keyOn(side, key), before && resultOf(side, before), after && resultOf(side, after)),
      forget: (row, side) => out.forget(resultOf(side, row)),
      rows() {
        const [left = null, right = null] = SIDES.map((side) => context.rowsAt(side).size);
        return {
          size: left === null || right === null ? null : left + right,
          isOrdered: false,
          *scan() {
            for (const side of SIDES)
              for (const row of context.rowsAt(side).scan()) yield row && resultOf(side, row);
          },
        };
      },
    },
  };
};

export const unionOperator: OperatorDefinition<PlanNodeOf<"union">> = {
  create: createUnion,
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: () => ({
    makeupOf: () => null,
    whyNot: () => ({ reason: "no-output", message: "It left its row as that was." }),
    portBefore: (key) => JSON.parse(key)[0],
    keyBefore: (key) => JSON.parse(key)[1],
  }),
  letters: null,
  savedState: null,
};

import {
  dropCounter,
  editsTombstones,
  isJsonObject,
  type Json,
  type JsonObject,
  type PlanNodeOf,
  setField,
} from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { StreamRecord } from "../../records/record.ts";
import {
  copyOfFields,
  namesIn,
  pathOfName,
  setNamed,
  withoutFields,
  withoutPath,
} from "../common/dotted-names.ts";
import { changingLineage } from "../common/lineage/stateless.ts";
import { rowByRow } from "../common/row-by-row.ts";
import { projectionOf } from "./projection.ts";

const createMap: OperatorFactory<"map"> = (node, context) => {
  const { ignoreCase } = node;
  const isPlain = (name: string) => !ignoreCase && !name.includes(".");
  const keyOf = node.key && context.compile.key(node.key);
  const newValue = node.value && context.compile.value(node.value);
  const project = projectionOf(node, context.compile);
  const assignments = node.set.map(({ name, value }) => ({
    name,
    plain: isPlain(name),
    read: context.compile.value(value),
  }));
  const drops = node.drop.map((name) => ({
    name,
    plain: isPlain(name),
    found: context.counter(dropCounter(name, "found")),
    missed: context.counter(dropCounter(name, "missed")),
  }));
  const out = context.output();
  const passesValues = newValue === null && assignments.length === 0 && drops.length === 0;
  const keepsTombstones = !editsTombstones(node);

  /** A value that is no object has no fields to keep, and none to drop. */
  function changedValue(record: StreamRecord): Json {
    const value = newValue ? newValue(record) : record.value;
    if (newValue && (value === null || assignments.length + drops.length === 0)) return value;
    if (!isJsonObject(value) && assignments.length === 0) return value;
    const fields = copyOfFields(value);
    for (const { name, plain, read } of assignments) {
      if (plain) setField(fields, name, read(record));
      else setNamed(fields, name, read(record), ignoreCase);
    }
    return drops.length === 0 ? fields : withoutDropped(fields);
  }

  function withoutDropped(fields: JsonObject): JsonObject {
    let kept = withoutFields(fields, node.drop);
    for (const { name, plain, found, missed } of drops) {
      let wasThere = Object.hasOwn(fields, name);
      const path = wasThere || plain ? null : pathOfName(fields, name, ignoreCase);
      if (path) {
        const without = withoutPath(kept, path);
        // Another name may have taken the whole object.
        wasThere = without !== null || withoutPath(fields, path) !== null;
        kept = without ?? kept;
      }
      if (wasThere) found.count = 1;
      else if (found.count === 0 && missed.count++ === 0) missed.example = namesIn(fields);
    }
    return kept;
  }

  const newKey = (record: StreamRecord) => (keyOf ? keyOf(record) : record.compactKey);
  return {
    passesValues,
    passDelete: (record) => out.sendDelete(record.withKey(newKey(record))),
    input: () => (record) => {
      const key = newKey(record);
      const isKept = passesValues || (keepsTombstones && record.isTombstone);
      if (isKept) out.send(record.withKey(key));
      else out.send(project ? project(record, key) : record.withValue(changedValue(record), key));
    },
  };
};

export const mapOperator: OperatorDefinition<PlanNodeOf<"map">> = {
  create: rowByRow(createMap, { keepsKeys: true, keepsMostRows: true }),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: (node, context) =>
    changingLineage((own) => createMap(node, own), context, {
      reason: "no-output",
      message: "The map gave no other row for it.",
    }),
  letters: null,
  savedState: null,
};

import {
  groupNames,
  type Json,
  type JsonObject,
  jsonEqual,
  type PlanNodeOf,
  setField,
} from "@casement/topology";
import type { GroupAggregates } from "../../aggregates/groups/group-aggregates.ts";
import type { Step } from "../../operator-interface/step.ts";
import type { Row } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";
import type { Group } from "./group.ts";

/** Works out the rows of groups. A row's values are those of the named groups, and then of the aggregates. */
export class GroupRows {
  private readonly groupCount: number;
  private readonly names: string[];
  /** Each row starts as a copy of this, which is quicker than adding its fields one by one. */
  private readonly template: JsonObject = {};

  constructor(
    node: PlanNodeOf<"aggregate">,
    private readonly aggregates: GroupAggregates,
    private readonly step: Step,
  ) {
    this.groupCount = groupNames(node).length;
    this.names = [...groupNames(node), ...node.aggregates.map(({ as }) => as)];
    for (const name of this.names) setField(this.template, name, null);
  }

  valuesOf(key: CompactKey, { fields, states }: Group): Json[] {
    const { groupCount, names } = this;
    const values = new Array<Json>(names.length);
    for (let index = 0; index < groupCount; index++) values[index] = fields[index] ?? null;
    for (let index = groupCount; index < names.length; index++)
      values[index] = this.aggregates.result(key, states, index - groupCount);
    return values;
  }

  of(key: CompactKey, group: Group): Row {
    return this.with(key, this.valuesOf(key, group));
  }

  /** Its object is made when it is asked for. Many rows are only counted, and few readers look at the row before a change. */
  with(key: CompactKey, values: Json[]): Row {
    return new StreamRecord(key, this.step.timestamp, () => {
      const { names } = this;
      const value = { ...this.template };
      for (let index = 0; index < names.length; index++)
        value[names[index] as string] = values[index] as Json;
      return value;
    });
  }
}

export function areSameValues(before: Json[] | null, after: Json[] | null): boolean {
  if (before === null || after === null) return before === after;
  for (let index = 0; index < after.length; index++)
    if (!jsonEqual(before[index] as Json, after[index] as Json)) return false;
  return true;
}

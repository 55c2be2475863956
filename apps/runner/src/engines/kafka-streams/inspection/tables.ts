import { hasStore, kafkaName, rowStepName } from "@casement/kafka-streams";
import {
  defaultOutput,
  droppedPort,
  flowOf,
  otherwisePort,
  type Plan,
  type PlanNode,
} from "@casement/topology";
import { InputError } from "../../../platform/errors.ts";
import type { ChangeLog } from "./change-log.ts";
import { LivePages, type PageQuery, type Pages } from "./pages.ts";
import type { Listing, TaskReply } from "./questions.ts";

export interface Table {
  /** The node and the port that give it. For a sink, those in front. */
  node: PlanNode;
  port: string;
  /** Behind a union, its rows come from several stores. */
  parts: (Listing & { listing: "rows" })[];
}

/** The table on a port. Its rows lie with the nearest node in front that has a store. Null for events. */
export function findTable(plan: Plan, node: PlanNode, port = defaultOutput): Table | null {
  if (node.type === "sink") return tableInto(plan, node);
  if (node.gives !== "table" || !tablePortsOf(node).includes(port)) return null;
  if (hasStore(node))
    return { node, port, parts: [{ listing: "rows", node: kafkaName(node.id), through: [] }] };
  const namesSide = node.inputs.length > 1;
  const parts = node.inputs.flatMap(({ toPort }) => {
    const name = rowStepName(node.id, namesSide ? toPort : port);
    const step = { name, keepsKeys: !flowOf(node).makesRowKeys, ...(namesSide && { namesSide }) };
    const inputs = tableInto(plan, node, toPort)?.parts ?? [];
    return inputs.map((input) => ({ ...input, through: [...input.through, step] }));
  });
  return parts.length === 0 ? null : { node, port, parts };
}

/** The pages of several parts are put together as those of several tasks are. */
export function readRows(
  pages: Pages,
  { parts }: Table,
  query: PageQuery,
  changes?: ChangeLog,
): ReturnType<Pages["read"]> {
  const first = parts[0] as Listing;
  if (parts.length === 1) return pages.read(first, query, changes);
  const together = new LivePages(async (question) => {
    const replies: TaskReply[] = [];
    for (const part of parts) {
      const page = await pages.read(part, { ...question, ...part }, changes);
      replies.push({ ...page, partition: replies.length, partitions: parts.length });
    }
    return replies;
  });
  return together.read(first, query);
}

export function tableInto(plan: Plan, { inputs }: PlanNode, toPort?: string): Table | null {
  const edge = inputs.find((each) => each.carries === "table" && each.toPort === (toPort ?? each.toPort));
  const feeder = plan.nodes.find(({ id }) => id === edge?.from);
  return feeder ? findTable(plan, feeder, edge?.fromPort) : null;
}

export function requireTable(plan: Plan, node: PlanNode, port = defaultOutput): Table {
  const table = findTable(plan, node, port);
  if (table !== null) return table;
  const areEvents = node.gives !== "table" || port === droppedPort;
  const remedy = areEvents ? " Its records are events. A latest node makes a table of those." : "";
  const where = port === defaultOutput ? "" : ` on its port "${port}"`;
  throw new InputError(`Node "${node.id}" has no table${where}.${remedy}`);
}

export function tablePortsOf(node: PlanNode): string[] {
  return node.type === "route" ? [...node.branches.map(({ port }) => port), otherwisePort] : [defaultOutput];
}

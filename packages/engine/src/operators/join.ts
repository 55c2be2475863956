import { StreamJoin } from "../joins/stream-join.ts";
import { TableJoin } from "../joins/table-join.ts";
import type { OperatorFactory } from "./operator.ts";

export const createJoin: OperatorFactory<"join"> = (node, context) =>
  node.with === "stream" ? new StreamJoin(node, context) : new TableJoin(node, context);

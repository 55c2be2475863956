import type { SinkConnector } from "../../definitions/connector.ts";
import { readTiles, tilesOption } from "./tiles.ts";

export interface TableSinkPlan {
  kind: "table";
  /** How many of the latest rows the app can show. */
  keep: number;
}

export const tableSink: SinkConnector<TableSinkPlan> = {
  label: "Table",
  help: "Keeps recent results, to be read in the app and shown on a board. The command casement run prints them.",
  starter: {},
  options: [
    {
      name: "keep",
      label: "Rows to keep",
      help: "How many of the latest rows the app can show and download. Of a table, it keeps all present rows.",
      control: "number",
      integer: true,
      min: 1,
      max: 1_000_000,
      default: 10_000,
    },
    tilesOption,
  ],
  summarize: ({ tiles }) =>
    Array.isArray(tiles) && tiles.length > 0 ? "Shows results on the board" : "Shows results in a table",
  read(values, report) {
    // Tiles are checked, and left out of the plan, so that an edit of them touches no state and no count.
    readTiles(values, report);
    return { kind: "table", keep: values.number("keep") };
  },
  identity: ({ kind }) => ({ connector: kind }),
  location: () => null,
  guarantee:
    "Exactly once in a deployment, as the rows are part of the checkpoint. Under `run`, the lines that were printed since the last checkpoint are printed again.",
  kafkaStreams: { inRun: true, instead: "Write to a Kafka topic, whose latest records the inspector shows" },
  delivers: false,
  hasOutbox: false,
  writesChanges: "records",
  destination: () => null,
  expressions: () => [],
  transactionOn: () => null,
  omitsKeys: () => null,
  check() {},
};

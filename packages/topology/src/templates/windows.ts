import type { JsonObject } from "../values/json/json.ts";
import { chain, placed, template } from "./template.ts";

const tradeSource = placed([0, 0], "source", "trades", {
  connector: "generator",
  stream: "trades",
  rate: 20,
  outOfOrder: 0.05,
  maxDelay: "4s",
});

const tradeAggregates: JsonObject[] = [
  { as: "trades", fn: "count" },
  { as: "volume", fn: "sum", of: "qty" },
  { as: "high", fn: "max", of: "price" },
];

const tumbling = template({
  id: "trades-tumbling",
  title: "Stock trades per company",
  summary: "Counts each company's trades in tumbling windows of 20 s, and shows them on a board.",
  nodes: [
    tradeSource,
    placed([1, 0], "window", "perCompany", {
      kind: "tumbling",
      size: "20s",
      grace: "5s",
      groupBy: "company",
      aggregates: tradeAggregates,
    }),
    placed([2, 0], "sink", "results", {
      connector: "table",
      tiles: [
        { show: "figure", title: "Trades", value: "trades" },
        { show: "figure", title: "Shares traded", value: "volume" },
        { show: "line", title: "Shares per company", value: "volume" },
        { show: "ranking", title: "Most traded", value: "trades" },
        { show: "bars", title: "Highest price", value: "high" },
        { show: "table", title: "Latest results" },
      ],
    }),
  ],
});

const hopping = template({
  id: "trades-hopping",
  title: "Stock trades, hopping",
  summary: "The last 20 s of each company's trades, anew every 5 s.",
  nodes: [
    tradeSource,
    placed([1, 0], "window", "perCompany", {
      kind: "hopping",
      size: "20s",
      advance: "5s",
      grace: "5s",
      groupBy: "company",
      aggregates: tradeAggregates,
    }),
    placed([2, 0], "sink", "results", { connector: "table" }),
  ],
});

const sessions = template({
  id: "visit-sessions",
  title: "Site visits in sessions",
  summary:
    "Groups page views into sessions that end after 1 min of silence, at 30 times real speed. A delayed view can merge two.",
  nodes: [
    placed([0, 0], "source", "views", {
      connector: "generator",
      stream: "visits",
      rate: 1,
      speed: 30,
      outOfOrder: 0.3,
      maxDelay: "2m",
    }),
    placed([1, 0], "window", "sessions", {
      kind: "session",
      gap: "1m",
      grace: "2m",
      groupBy: "visitor",
      aggregates: [
        { as: "views", fn: "count" },
        { as: "pages", fn: "countDistinct", of: "page" },
        { as: "landedOn", fn: "first", of: "page" },
      ],
    }),
    placed([2, 0], "sink", "results", { connector: "table" }),
  ],
});

const funnel = template({
  id: "ad-funnel",
  title: "Conversion funnel",
  summary: "Joins ad views to their clicks, then counts views, clicks and purchases per campaign.",
  nodes: [
    placed([0, 0], "source", "views", { connector: "generator", stream: "ad-views", rate: 20 }),
    placed([0, 1], "source", "clicks", { connector: "generator", stream: "ad-clicks", rate: 4 }),
    placed([1, 0.5], "join", "clicked", { kind: "left", before: "0s", after: "15s" }),
    placed([2, 0.5], "window", "perCampaign", {
      kind: "tumbling",
      size: "20s",
      // A view without a click leaves the join 15 s after its time.
      grace: "20s",
      groupBy: "left.campaign",
      aggregates: [
        { as: "views", fn: "count" },
        { as: "clicks", fn: "count", of: "right" },
        { as: "purchases", fn: "sum", of: "right.bought ? 1 : 0" },
      ],
    }),
    placed([3, 0.5], "sink", "funnel", { connector: "table" }),
  ],
  edges: [
    { from: "views", to: "clicked", toPort: "left" },
    { from: "clicks", to: "clicked", toPort: "right" },
    ...chain("clicked", "perCampaign", "funnel"),
  ],
});

const earthquakes = template({
  id: "earthquakes",
  title: "A week of earthquakes",
  summary: "Replays a real USGS feed, whose reports come up to days late, in windows of 6 h per network.",
  nodes: [
    placed([0, 0.5], "source", "feed", {
      connector: "file",
      path: "examples/earthquakes.jsonl",
      key: "properties.net",
      time: "properties.time",
      speed: 7200,
    }),
    placed([1, 0.5], "filter", "earthquakes", { where: 'properties.type == "earthquake"' }),
    placed([2, 0.5], "window", "perNetwork", {
      kind: "tumbling",
      size: "6h",
      grace: "1d",
      retention: "8d",
      aggregates: [
        { as: "quakes", fn: "count" },
        { as: "strongest", fn: "max", of: "properties.mag" },
      ],
    }),
    placed([3, 0], "sink", "results", { connector: "table" }),
    placed([3, 1], "sink", "tooLate", { connector: "table" }),
  ],
  edges: [
    ...chain("feed", "earthquakes", "perNetwork", "results"),
    { from: "perNetwork", fromPort: "dropped", to: "tooLate" },
  ],
});

export const windowTemplates = [tumbling, hopping, sessions, funnel, earthquakes];

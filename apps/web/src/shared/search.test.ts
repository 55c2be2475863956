import { expect, test } from "vitest";
import { matchesSearch, withTerm } from "./search.ts";

const orders = {
  name: "Late orders",
  description: "For billing",
  owner: 'The "Data" team',
  tags: ["prod", "region:eu"],
};

test.each([
  ["", true],
  ["ORDERS late", true],
  ["data billing pro", true],
  ["tag:Prod tag:region:eu", true],
  ["tag:", true],
  ["tag:pro", false],
  ["owner:data", false],
  ['"orders late"', false],
  [withTerm("tag:prod", "owner", orders.owner), true],
])("the search %j finds it: %s", (search, found) => {
  expect(matchesSearch(orders, search)).toBe(found);
});

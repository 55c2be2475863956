// Seeded events for tables.sql. Of each fifty, one is a person, three are auctions and the rest are bids.
import type { JsonObject } from "@casement/topology";

export type NexmarkTable = "person" | "auction" | "bid" | "side_input";

export interface NexmarkSettings {
  events: number;
  /** Between two events. Each has a time of its own, so no query's order has ties. */
  intervalMs: number;
  seed: number;
  /** Default: true. */
  hasBids?: boolean;
}

/** Shortly before midnight, so that a short run has two days. */
const startMs = Date.UTC(2025, 0, 6, 23, 58);
/** Less than the tables' grace. */
const MOST_DELAY_MS = 3000;
const FIRST_ID = 1000;
const states = ["AZ", "CA", "ID", "OR", "WA", "WY"];
const cities = ["Phoenix", "Portland", "Boise", "Bend", "Kent"];
const channels = ["Apple", "Google", "Facebook", "Baidu"];

export function* nexmarkEvents({
  events,
  intervalMs,
  seed,
  hasBids = true,
}: NexmarkSettings): Generator<[NexmarkTable, JsonObject]> {
  let state = seed >>> 0;
  const roll = (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = (items: string[]) => items[roll(items.length)] ?? null;
  const word = () => (36 ** 4 + roll(36 ** 5)).toString(36);
  const price = () => Math.round(10 ** (2 + roll(600) / 100));
  const recent = (count: number, span: number) => FIRST_ID + count - 1 - roll(Math.min(count, span));
  const iso = (ms: number) => new Date(ms).toISOString();

  for (let key = FIRST_ID; key < FIRST_ID + 100; key += 2) yield ["side_input", { key, value: word() }];
  const round = hasBids ? 50 : 4;
  let [people, auctions] = [0, 0];
  for (let index = 0; index < events; index++) {
    // One in ten is out of order. Half a step keeps its time apart from those of the others.
    const isDelayed = index % 10 === 7;
    const steps = isDelayed ? 10 * Math.floor(MOST_DELAY_MS / intervalMs / 20) + 0.5 : 0;
    const time = startMs + Math.floor((index - steps) * intervalMs);
    const common = { date_time: iso(time), extra: word() };
    if (index % round === 0) {
      const [id, name] = [FIRST_ID + people++, word()];
      const address = { city: pick(cities), state: pick(states) };
      yield [
        "person",
        { id, name, email_address: `${name}@example.com`, credit_card: word(), ...address, ...common },
      ];
    } else if (index % round < 4) {
      const [id, initial] = [FIRST_ID + auctions++, price()];
      const item = {
        item_name: word(),
        description: word(),
        initial_bid: initial,
        reserve: initial + price(),
      };
      const seller = roll(3) === 0 ? FIRST_ID : recent(people, 5);
      yield [
        "auction",
        {
          id,
          ...item,
          expires: iso(time + (50 + roll(300)) * intervalMs),
          seller,
          category: 10 + roll(5),
          ...common,
        },
      ];
    } else {
      const other = roll(2) === 0 ? roll(20) : null;
      const query = other !== null && roll(10) > 0 ? `&channel_id=${other}` : "";
      const url = `https://auctions.example/${word()}/${word()}/${word()}/item.htm?query=1${query}`;
      const channel = other === null ? pick(channels) : `channel-${other}`;
      yield [
        "bid",
        {
          auction: recent(auctions, 20),
          bidder: recent(people, 30),
          price: price(),
          channel,
          url,
          ...common,
        },
      ];
    }
  }
}

// Auction data in the manner of Nexmark: auctions open at a steady pace, and bids go to the recent ones.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

const startMs = Date.UTC(2025, 0, 6);
export const bidsPerSecond = 10_000;
const bidsPerAuction = 50;
const openAuctions = 10_000;
const channels = ["web", "web", "ios", "android"];

/** An hour after the rest, so many records with keys of their own close every window on every partition. */
export const closingRecords = 64;

/** A seeded number from 0 up to `bound`. */
function roll(index: number, salt: number, bound: number): number {
  let hash = Math.imul(index ^ Math.imul(salt, 0x9e3779b1), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 13), 0x27d4eb2f);
  return ((hash ^ (hash >>> 16)) >>> 0) % bound;
}

function timeOfBid(index: number): number {
  return startMs + Math.floor((index * 1000) / bidsPerSecond);
}

/** One in ten is out of order, by less than the jobs' grace. One in five is under the jobs' lowest price. */
function bid(index: number): object {
  const auction = Math.floor(index / bidsPerAuction) + openAuctions - roll(index, 1, openAuctions);
  return {
    auction,
    bidder: roll(index, 2, 100_000),
    price: roll(index, 3, 5000),
    channel: channels[roll(index, 4, channels.length)],
    url: `https://auctions.example/item/${auction}?ref=${roll(index, 5, 1e6)}`,
    time: timeOfBid(index) - (roll(index, 6, 10) === 0 ? roll(index, 7, 500) : 0),
    note: "outbid",
  };
}

function auction(index: number): object {
  return {
    auction: index + 1,
    seller: roll(index, 8, 100_000),
    category: roll(index, 9, 20),
    reserve: roll(index, 10, 5000),
    item: `Lot ${index + 1}, in good condition, with its original box`,
    time: timeOfBid((index + 1 - openAuctions) * bidsPerAuction),
  };
}

export function auctionsFor(bids: number): number {
  return Math.floor(bids / bidsPerAuction) + openAuctions;
}

export function writeBids(path: string, bids: number): Promise<void> {
  return writeLines(path, bids, bid, {
    bidder: 0,
    price: 1000,
    channel: "web",
    time: timeOfBid(bids) + 3_600_000,
  });
}

export function writeAuctions(path: string, bids: number): Promise<void> {
  return writeLines(path, auctionsFor(bids), auction, { time: timeOfBid(bids) + 7_200_000 });
}

function writeLines(path: string, count: number, make: (index: number) => object, closing: object) {
  const lines = (from: number, to: number, makeOne: typeof make) =>
    Array.from({ length: to - from }, (_, at) => `${JSON.stringify(makeOne(from + at))}\n`).join("");
  function* chunks(): Generator<string> {
    for (let from = 0; from < count; from += 5000) yield lines(from, Math.min(count, from + 5000), make);
    yield lines(0, closingRecords, (index) => ({ auction: -1 - index, ...closing }));
  }
  return pipeline(chunks(), createWriteStream(path));
}

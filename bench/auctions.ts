// The benchmark's input: bids on a fixed set of auctions, which have UUIDs as keys and money as prices.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

export interface Market {
  auctions: number;
  /** In event time. */
  bidsPerSecond: number;
}

/** A window of 10 s then holds about nine bids of each key. */
export const busyMarket: Market = { auctions: 90_000, bidsPerSecond: 100_000 };
export const quietMarket: Market = { auctions: 10_000, bidsPerSecond: 10_000 };

export type Bid = { auction: string; bidder: string; price: number; channel: string; time: number };
export type Announcement = { auction: string; seller: string; reserve: number; item: string; time: number };

const startMs = Date.UTC(2025, 0, 6);
const people = 100_000;
const channels = ["web", "web", "ios", "android"];
const announcedEverySeconds = 20;

/** An hour after the rest, so many records with keys of their own close every window on every partition. */
export const closingRecords = 64;

/** A seeded number from 0 up to `bound`. */
function roll(index: number, salt: number, bound: number): number {
  let hash = Math.imul(index ^ Math.imul(salt, 0x9e3779b1), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 13), 0x27d4eb2f);
  return ((hash ^ (hash >>> 16)) >>> 0) % bound;
}

const uuids = new Map<number, string>();

function uuidOf(number: number): string {
  let uuid = uuids.get(number);
  if (uuid === undefined) {
    const words = [11, 12, 13, 14].map((salt) =>
      roll(number, salt, 2 ** 32)
        .toString(16)
        .padStart(8, "0"),
    );
    uuid = words.join("").replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-a$4-");
    uuids.set(number, uuid);
  }
  return uuid;
}

function timeOfBid(index: number, market: Market): number {
  return startMs + Math.floor((index * 1000) / market.bidsPerSecond);
}

/** One in ten is out of order, by less than the jobs' grace. One in five is under the jobs' lowest price. */
export function bidAt(index: number, market: Market): Bid {
  return {
    auction: uuidOf(roll(index, 1, market.auctions)),
    bidder: uuidOf(1_000_000 + roll(index, 2, people)),
    price: roll(index, 3, 500_000) / 100,
    channel: channels[roll(index, 4, channels.length)] ?? "",
    time: timeOfBid(index, market) - (roll(index, 6, 10) === 0 ? roll(index, 7, 500) : 0),
  };
}

function bidsPerAnnouncement(market: Market): number {
  return (market.bidsPerSecond * announcedEverySeconds) / market.auctions;
}

/** The auctions are announced in turn, again and again, each time with a new reserve. */
export function announcementAt(index: number, market: Market): Announcement {
  const lot = index % market.auctions;
  return {
    auction: uuidOf(lot),
    seller: uuidOf(1_000_000 + roll(lot, 8, people)),
    reserve: roll(index, 10, 500_000) / 100,
    item: `Lot ${lot + 1}`,
    time: timeOfBid(index * bidsPerAnnouncement(market), market),
  };
}

export function announcementsFor(bids: number, market: Market): number {
  return Math.floor(bids / bidsPerAnnouncement(market));
}

/** Writes JSON Lines, or CSV if the path ends so. */
export function writeBids(path: string, bids: number, market: Market): Promise<void> {
  const closing = { ...bidAt(0, market), price: 1000, time: timeOfBid(bids, market) + 3_600_000 };
  return writeRecords(path, bids, (index) => bidAt(index, market), closing);
}

export function writeAnnouncements(path: string, bids: number, market: Market): Promise<void> {
  const closing = { ...announcementAt(0, market), time: timeOfBid(bids, market) + 7_200_000 };
  return writeRecords(
    path,
    announcementsFor(bids, market),
    (index) => announcementAt(index, market),
    closing,
  );
}

function writeRecords(path: string, count: number, make: (index: number) => object, closing: object) {
  const isCsv = path.endsWith(".csv");
  const lineOf = (record: object) => `${isCsv ? Object.values(record).join(",") : JSON.stringify(record)}\n`;
  const lines = (from: number, to: number, makeOne: typeof make) =>
    Array.from({ length: to - from }, (_, at) => lineOf(makeOne(from + at))).join("");
  function* chunks(): Generator<string> {
    if (isCsv) yield lineOf(Object.keys(closing));
    for (let from = 0; from < count; from += 5000) yield lines(from, Math.min(count, from + 5000), make);
    yield lines(0, closingRecords, (index) => ({ ...closing, auction: uuidOf(-1 - index) }));
  }
  return pipeline(chunks(), createWriteStream(path));
}

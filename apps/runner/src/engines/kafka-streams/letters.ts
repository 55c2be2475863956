// Reads the topic that DeadLetters.java writes. A letter's id is its offset plus one.

import type { DeadLetter } from "@casement/engine";
import { type KafkaClient, listOffset, readRange } from "@casement/kafka-client";
import { kafkaName } from "@casement/kafka-streams";
import { parseJson } from "@casement/topology";
import { LRUCache } from "lru-cache";
import { sum } from "../../platform/counts.ts";
import type { Launch } from "../interface/engine.ts";
import type { KeptCause, KeptLetter, LettersOverview, LettersPage, PageQuery } from "../interface/letters.ts";
import { causeOf, fits, PAGE_BYTES } from "../letter-causes.ts";
import { applicationOf, withCluster } from "./state/application.ts";

export const NOT_SENT_AGAIN =
  "On Kafka Streams a record can't be given to just the node that dropped it. To have one processed, write its input record to the source's topic again.";

interface Written extends Pick<DeadLetter, "node" | "reason" | "details" | "key" | "timestamp" | "origin"> {
  text: string;
  isCut?: true;
}

type Letter = KeptLetter & DeadLetter;

/** What has been read of a topic, so that each letter is parsed once for all overviews. */
interface Index {
  causes: KeptCause[];
  /** Ascending. */
  letters: { id: number; cause: KeptCause; bytes: number }[];
  next: number;
  /** Readers take turns. */
  turn: Promise<unknown>;
}

const indexes = new LRUCache<string, Index>({
  max: 20,
  ttl: 600_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export function overviewOfTopic(launch: Launch): Promise<LettersOverview> {
  return withIndex(launch, async ({ causes, letters, next }) => {
    const counts = new Map<KeptCause, number>();
    for (const { cause } of letters) counts.set(cause, (counts.get(cause) ?? 0) + 1);
    const shown = causes.flatMap((cause) => {
      const { id, node, reason, message, firstAt, lastAt } = cause;
      const waiting = counts.get(cause) ?? 0;
      const rest = { pushedOut: 0, obstacle: NOT_SENT_AGAIN, caution: null };
      return waiting > 0
        ? { id, node: idOf(node, launch), reason, message, waiting, firstAt, lastAt, ...rest }
        : [];
    });
    return {
      waiting: letters.length,
      pushedOut: 0,
      bytes: sum(letters.map(({ bytes }) => bytes)),
      budgetBytes: launch.plan.deploy.deadLettersMb * 2 ** 20,
      topic: topicOf(launch),
      upTo: next,
      causes: shown.sort((a, b) => b.waiting - a.waiting),
      requests: [],
    };
  });
}

export function pageOfTopic(launch: Launch, query: PageQuery): Promise<LettersPage> {
  const { after, upTo = Infinity, causes, limit } = query;
  const ids = query.ids && new Set(query.ids);
  return withIndex(launch, async (index, client) => {
    const wanted = index.letters.filter(
      ({ id, cause }) =>
        id > after && id <= upTo && (ids?.has(id) ?? true) && (causes?.includes(cause.id) ?? true),
    );
    const range = { from: (wanted[0]?.id ?? 1) - 1, to: wanted.at(-1)?.id ?? 0 };
    const letters: LettersPage["letters"] = [];
    let [place, bytes] = [0, 0];
    for await (const [letter] of readLetters(client, topicOf(launch), range)) {
      const found = wanted[place];
      if (found?.id !== letter.id) continue;
      place++;
      if (!fits(letter, query)) continue;
      if (letters.length >= limit || bytes > PAGE_BYTES) return { letters, next: letters.at(-1)?.id ?? null };
      const { input: _, ...shown } = letter;
      letters.push({ ...shown, node: idOf(letter.node, launch), cause: found.cause.id });
      bytes += found.bytes;
    }
    return { letters, next: null };
  });
}

const topicOf = (launch: Launch): string => applicationOf(launch, 0).lettersTopic;

/** A part of a node, such as `join.left`, counts as the node. One that has since gone keeps its name. */
function idOf(name: string, { plan }: Launch): string {
  return plan.nodes.find(({ id }) => kafkaName(id) === name.split(".")[0])?.id ?? name;
}

function withIndex<T>(launch: Launch, work: (index: Index, client: KafkaClient) => Promise<T>): Promise<T> {
  const topic = topicOf(launch);
  const index = indexes.get(topic) ?? { causes: [], letters: [], next: 0, turn: Promise.resolve() };
  indexes.set(topic, index);
  const result = index.turn.then(() =>
    withCluster(launch, async (client) => {
      await catchUp(index, client, topic);
      return work(index, client);
    }),
  );
  index.turn = result.catch(() => {});
  return result;
}

async function catchUp(index: Index, client: KafkaClient, topic: string): Promise<void> {
  const exists = (await client.findTopic(topic)) !== null;
  const start = exists ? await listOffset(client, topic, 0, "start") : 0;
  const end = exists ? await listOffset(client, topic, 0, "end") : 0;
  // It was deleted, and may have been made again.
  if (end < index.next) Object.assign(index, { causes: [], letters: [], next: 0 });
  if ((index.letters[0]?.id ?? Infinity) <= start)
    index.letters = index.letters.filter(({ id }) => id > start);
  for await (const [letter, bytes] of readLetters(client, topic, {
    from: Math.max(start, index.next),
    to: end,
  })) {
    const cause = causeOf(index, letter, letter.id, letter.at);
    cause.lastAt = letter.at;
    index.letters.push({ id: letter.id, cause, bytes });
    index.next = letter.id;
  }
  index.next = end;
}

async function* readLetters(
  client: KafkaClient,
  topic: string,
  range: { from: number; to: number },
): AsyncGenerator<[letter: Letter, bytes: number]> {
  for await (const records of readRange(client, { topic, partition: 0, ...range })) {
    for (let at = 0; at < records.count; at++) {
      const value = String(records.value(at));
      const { node, reason, details, key, timestamp, origin, text, isCut } = parseJson(
        value,
      ) as unknown as Written;
      const place = {
        id: (records.offsets[at] ?? 0) + 1,
        at: records.timestamps[at] ?? 0,
        node,
        input: null,
      };
      const content = { key, timestamp, text };
      yield [
        {
          ...place,
          reason,
          details: isCut ? { ...details, isCut } : details,
          key,
          timestamp,
          origin,
          content,
        },
        value.length,
      ];
    }
  }
}

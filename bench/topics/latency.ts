// How long it takes until what a record causes can be read, while records arrive at a steady pace.
import { setTimeout as sleep } from "node:timers/promises";
import kafkajs from "kafkajs";
import { announcementAt, announcementsFor, bidAt, quietMarket } from "../auctions.ts";
import { percentile } from "../figures.ts";
import type { Contender, Trial } from "./contender.ts";
import { inputTopicsOf } from "./jobs.ts";
import { followCommits } from "./trials.ts";

const tickMs = 50;
/** After the first commit. */
const warmUpMs = 3000;
const measuredMs = 12_000;
const longestMs = 180_000;

interface Sent {
  partition: string;
  offset: number;
  atMs: number;
}

/** From the broker's taking a record until the transaction that holds its results has committed, at the 99th percentile. */
export async function measureLatencyMs(trial: Trial, contender: Contender): Promise<number> {
  const committed = await followCommits(trial);
  const running = await contender.start(trial);
  const producer = trial.cluster.kafka.producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  const [bids = "", auctions] = inputTopicsOf(trial.job, trial.input);

  async function send(
    topic: string,
    from: number,
    to: number,
    make: typeof bidAt | typeof announcementAt,
  ): Promise<Sent[]> {
    const messages = Array.from({ length: to - from }, (_, at) => make(from + at, quietMarket)).map(
      (record) => ({
        key: record.auction,
        value: JSON.stringify(record),
        timestamp: String(record.time),
      }),
    );
    const replies = messages.length > 0 ? await producer.send({ topic, messages }) : [];
    const atMs = performance.now();
    return replies.map((reply) => ({
      partition: `${topic} ${reply.partition}`,
      offset: Number(reply.baseOffset),
      atMs,
    }));
  }

  try {
    const startedAt = performance.now();
    const delays: number[] = [];
    let waiting: Sent[] = [];
    let fromMs = Number.POSITIVE_INFINITY;
    const isMeasured = ({ atMs }: Sent) => atMs >= fromMs && atMs < fromMs + measuredMs;
    for (
      let sent = 0;
      performance.now() < fromMs + measuredMs || waiting.some(isMeasured);
      await sleep(tickMs)
    ) {
      running.assertHealthy();
      if (performance.now() - startedAt > longestMs) throw new Error(`${contender.name} can't keep up.`);
      const due = Math.floor(((performance.now() - startedAt) * quietMarket.bidsPerSecond) / 1000);
      waiting.push(...(await send(bids, sent, due, bidAt)));
      if (auctions)
        await send(
          auctions,
          announcementsFor(sent, quietMarket),
          announcementsFor(due, quietMarket),
          announcementAt,
        );
      sent = due;

      const offsets = await committed();
      const nowMs = performance.now();
      const isDone = ({ partition, offset }: Sent) => (offsets.get(partition) ?? 0) > offset;
      if (waiting.some(isDone)) fromMs = Math.min(fromMs, nowMs + warmUpMs);
      delays.push(...waiting.filter((one) => isDone(one) && isMeasured(one)).map(({ atMs }) => nowMs - atMs));
      waiting = waiting.filter((one) => !isDone(one));
    }
    return percentile(delays, 99);
  } finally {
    await Promise.all([producer.disconnect(), running.stop()]);
  }
}

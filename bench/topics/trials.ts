// Starting a contender on a job, following its commits, and clearing up after it.
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Cluster } from "./cluster.ts";
import type { Trial } from "./contender.ts";
import { inputTopicsOf, type JobName, outputTopicsOf } from "./jobs.ts";

let trials = 0;

/** Gives `use` a trial with empty output topics. With `isLive` it has empty input topics too, in place of the loaded ones. */
export async function withTrial<Result>(
  { cluster, job, folder, isLive }: { cluster: Cluster; job: JobName; folder: string; isLive: boolean },
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const name = `${job}-${++trials}-trial`;
  const trial = { cluster, job, name, input: isLive ? `${name}-` : "", folder: join(folder, name) };
  const inputs = isLive ? inputTopicsOf(job, trial.input) : [];
  await Promise.all([cluster.createTopics([...inputs, ...outputTopicsOf(job, name)]), mkdir(trial.folder)]);
  const result = await use(trial);
  const topics = (await cluster.admin.listTopics()).filter((topic) => topic.startsWith(name));
  await Promise.all([cluster.admin.deleteTopics({ topics }), rm(trial.folder, { recursive: true })]);
  return result;
}

/**
 * Call it before the contender starts. The function that it gives tells how far the contender has committed, by
 * "topic partition". Each commits its offsets with its output, so those say how far it has really come.
 */
export async function followCommits({
  cluster: { admin },
  job,
  input,
}: Trial): Promise<() => Promise<Map<string, number>>> {
  const groupIds = async () => (await admin.listGroups()).groups.map((group) => group.groupId);
  const earlier = await groupIds();
  const inputs = inputTopicsOf(job, input);
  let groupId: string | undefined;
  return async () => {
    groupId ??= (await groupIds()).find((id) => !earlier.includes(id));
    const topics = groupId === undefined ? [] : await admin.fetchOffsets({ groupId });
    return new Map(
      topics
        .filter(({ topic }) => inputs.includes(topic))
        .flatMap(({ topic, partitions }) =>
          partitions.map(
            ({ partition, offset }) => [`${topic} ${partition}`, Math.max(0, Number(offset))] as const,
          ),
        ),
    );
  };
}

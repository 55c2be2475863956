import type { SampleRecord } from "@casement/engine";

/** At most `limit` records, in their order, shared as evenly as can be between the partitions. */
export function firstOfEachPartition(records: SampleRecord[], limit: number): SampleRecord[] {
  if (records.length <= limit) return records;
  const seen = new Map<number | undefined, number>();
  const ranked = records.map((record, index) => {
    const rank = seen.get(record.partition) ?? 0;
    seen.set(record.partition, rank + 1);
    return { record, index, rank };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .sort((a, b) => a.index - b.index)
    .map(({ record }) => record);
}

import {
  ColumnConverter,
  checkTopology,
  emptyTopology,
  hasEnvelope,
  type Json,
  type JsonObject,
  Misfit,
  nodesOfType,
  rowsOfSample,
} from "@casement/topology";

/** A node's sample as its expressions see it. For a source of change events, that is their rows. Declared columns have their types. */
export function recordsAsRead<Sampled extends { value: Json }>(
  config: JsonObject,
  records: readonly Sampled[],
): readonly Sampled[] {
  const converter = converterOf(config);
  if (converter === null && !hasEnvelope(config)) return records;
  return records.flatMap((record) =>
    rowsOfSample(config, [record.value]).flatMap((row) => {
      const value = converter === null ? row : converter.row(row);
      return value instanceof Misfit ? [] : { ...record, value };
    }),
  );
}

/** Null unless it is a source that declares columns, and has no error. */
function converterOf(config: JsonObject): ColumnConverter | null {
  if (config.columns === undefined) return null;
  const { plan } = checkTopology({
    ...emptyTopology("Source"),
    nodes: [{ id: "source", type: "source", config }],
  });
  const [source] = plan ? nodesOfType(plan, "source") : [];
  return source?.columns ? new ColumnConverter(source.columns, source.ignoreCase) : null;
}

import type { FieldInfo } from "@casement/topology";

export function describeType({ type, nullable }: FieldInfo): string {
  return nullable && type !== "null" ? `${type}?` : type;
}

/** The fields of what a path leads to. A number in the path stands for any item of a list. */
export function fieldsUnder(
  fields: readonly FieldInfo[],
  path: readonly (string | number)[],
): readonly FieldInfo[] {
  let reached: Pick<FieldInfo, "fields" | "items"> | undefined = { fields: [...fields] };
  for (const step of path) {
    reached = typeof step === "number" ? reached?.items : reached?.fields?.find(({ name }) => name === step);
  }
  return reached?.fields ?? [];
}

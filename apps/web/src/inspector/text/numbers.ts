const grouped = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return grouped.format(count);
}

/** `12.3K`: for a label with little room. Tables and details show every digit. */
export function formatShort(value: number): string {
  return Number.isInteger(value) && Math.abs(value) < 10_000 ? String(value) : compact.format(value);
}

/** `1 record`, `2,500 records`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Never rounds to 100% or to 0% what isn't all or none. */
export function formatShare(part: number, whole: number): string {
  if (part <= 0 || whole <= 0) return "0%";
  if (part >= whole) return "100%";
  const tenths = Math.min(999, Math.round((part / whole) * 1000));
  return tenths === 0 ? "<0.1%" : `${tenths / 10}%`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

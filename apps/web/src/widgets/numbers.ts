const exact = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return exact.format(count);
}

/** Exact up to 99,999, then "123K" or "4.56M", so that it fits on a card. */
export function formatCompact(count: number): string {
  return count < 100_000 ? exact.format(count) : compact.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${units[power]}`;
}

/** `12.3K`: for a label with little room. Tables and details show every digit. */
export function formatShort(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 10_000) return String(value);
  return Math.abs(value) >= 1e15 ? value.toExponential(1) : compact.format(value);
}

/** A share from 0 to 1. Never rounds to 100% or to 0% what isn't all or none. */
export function formatShare(share: number): string {
  if (!(share > 0)) return "0%";
  if (share >= 1) return "100%";
  const tenths = Math.min(999, Math.round(share * 1000));
  return tenths === 0 ? "<0.1%" : `${tenths / 10}%`;
}

export function sum(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

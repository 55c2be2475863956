const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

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

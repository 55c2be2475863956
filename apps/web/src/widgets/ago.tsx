import { type ReactNode, useEffect, useState } from "react";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const exact = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });
const units = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };

function describe(seconds: number): string {
  const [unit, length] = Object.entries(units).find(([, size]) => seconds >= size) ?? [];
  return length ? relative.format(-Math.floor(seconds / length), unit as keyof typeof units) : "just now";
}

/** "5 minutes ago", with the exact time on hover. */
export function Ago({ time }: { time: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 20_000);
    return () => clearInterval(timer);
  }, []);
  return <time title={exact.format(time)}>{describe((now - time) / 1000)}</time>;
}

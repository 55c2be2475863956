import type { ScriptLog } from "@casement/engine";
import { ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  EmptyState,
  formatCount,
  type Option,
  Pending,
  plural,
  Segmented,
} from "../../../widgets/index.ts";
import { formatTime } from "../../../widgets/text/time.ts";
import { useZone } from "../../../widgets/zone.ts";
import { FreezeButton } from "../parts/freeze-button.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { useInspection } from "../queries/use-inspection.ts";

type Level = ScriptLog["level"] | "all";

const levels: Option<Level>[] = [
  { value: "all", label: "All" },
  { value: "log", label: "Log" },
  { value: "warn", label: "Warnings" },
  { value: "error", label: "Errors" },
];

export function LogsPanel({ node }: { node: string }): ReactNode {
  const [frozen, setFrozen] = useState(false);
  const [level, setLevel] = useState<Level>("all");
  const [search, setSearch] = useState("");
  const { answer, error } = useInspection({ type: "script", node, limit: 1 }, { frozen, slow: true });
  if (!answer) return <Pending error={error} />;
  if (answer.logs.length === 0) {
    return (
      <EmptyState icon={ScrollText} title="Nothing logged">
        What the script gives to console.log shows here, and so does each error, with its line.
      </EmptyState>
    );
  }
  const wanted = search.toLowerCase();
  const shown = answer.logs.filter(
    (log) => (level === "all" || log.level === level) && log.message.toLowerCase().includes(wanted),
  );
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search messages" value={search} onChange={setSearch} />
        <Segmented label="Level" value={level} options={levels} onChange={setLevel} />
        <span className="grow muted">
          {shown.length < answer.logs.length && `${formatCount(shown.length)} of `}
          {plural(answer.logs.length, "message")}, newest first
          {answer.trimmed && ". The busiest lines are trimmed"}
        </span>
        <FreezeButton frozen={frozen} onChange={setFrozen} />
      </div>
      {shown.length > 0 ? (
        <Messages logs={shown} />
      ) : (
        <EmptyState title="No message matches">Choose another level, or clear the search.</EmptyState>
      )}
    </>
  );
}

function Messages({ logs }: { logs: ScriptLog[] }): ReactNode {
  const zone = useZone();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul className="logs" aria-label="Logs" tabIndex={0}>
      {logs.map(({ level, message, timestamp, line }, at) => (
        <li key={at}>
          <span className="muted numeric">{formatTime(timestamp, zone)}</span>
          <span>
            <Badge tone={level === "log" ? "neutral" : level === "warn" ? "warning" : "error"}>
              {level}
              {line !== null && `, line ${line}`}
            </Badge>
          </span>
          <pre>{message}</pre>
        </li>
      ))}
    </ul>
  );
}

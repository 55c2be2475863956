import type { AuditAction, AuditEntry } from "@casement/runner/api";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/index.ts";
import { Button, EmptyState, errorMessage, Notice, PageHeading, Select } from "../../widgets/index.ts";
import { DAY, HOUR } from "../../widgets/text/time.ts";
import { actionWords, viaWords } from "./audit-words.ts";
import "./access.css";

const actions = [
  { value: "", label: "Any action" },
  ...Object.entries(actionWords).map(([value, label]) => ({ value, label })),
];
const spans = [
  { value: "", label: "Any time" },
  { value: String(HOUR), label: "Last hour" },
  { value: String(DAY), label: "Last 24 hours" },
  { value: String(7 * DAY), label: "Last 7 days" },
  { value: String(30 * DAY), label: "Last 30 days" },
];
const exactTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

export function AuditList(): ReactNode {
  const [filter, setFilter] = useState({ contains: "", action: "", span: "" });
  const { contains, action, span } = filter;
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey: ["audit", filter],
    queryFn: ({ pageParam }) =>
      api.access.audit.query({
        contains: contains.trim() || undefined,
        action: (action as AuditAction | "") || undefined,
        from: span ? String(Date.now() - Number(span)) : undefined,
        before: pageParam,
      }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
  const entries = data?.pages.flatMap((page) => page.entries);
  const isFiltered = Boolean(contains || action || span);

  return (
    <>
      <PageHeading title="Audit log" description="Who changed what on this runner, the newest first." />
      <section className="stack" aria-label="Entries">
        <div className="row audit-filters">
          <input
            className="input"
            type="search"
            aria-label="Search the audit log"
            placeholder="Search by person, token or name"
            maxLength={1000}
            value={contains}
            onChange={(event) => setFilter({ ...filter, contains: event.target.value })}
          />
          <Select
            aria-label="Action"
            options={actions}
            value={action}
            onChange={(action) => setFilter({ ...filter, action })}
          />
          <Select
            aria-label="Time"
            options={spans}
            value={span}
            onChange={(span) => setFilter({ ...filter, span })}
          />
        </div>
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
        {entries?.length === 0 && (
          <div className="panel">
            <EmptyState
              icon={ScrollText}
              title={isFiltered ? "No entry matches" : "Nothing has been changed yet"}
            >
              {isFiltered
                ? "Try fewer filters."
                : "Deploys, rollbacks and changes of connections and tokens show here."}
            </EmptyState>
          </div>
        )}
        {entries && entries.length > 0 && (
          <div className="panel">
            <table className="table audit-list" aria-label="Audit log">
              <thead>
                <tr>
                  <th>When</th>
                  <th>Who</th>
                  <th>Action</th>
                  <th>What</th>
                </tr>
              </thead>
              <tbody>
                {entries.map((entry) => (
                  <Row key={entry.id} {...entry} />
                ))}
              </tbody>
            </table>
          </div>
        )}
        {hasNextPage && (
          <Button variant="ghost" busy={isFetchingNextPage} onClick={() => fetchNextPage()}>
            Show older entries
          </Button>
        )}
      </section>
    </>
  );
}

function Row({ at, by, subject, via, action, target, detail }: AuditEntry): ReactNode {
  return (
    <tr>
      <td className="muted">
        <time>{exactTime.format(at)}</time>
      </td>
      <td title={subject && `Known to the provider as ${subject}`}>
        {by}
        <p className="muted small">{viaWords[via]}</p>
      </td>
      <td>{actionWords[action]}</td>
      <td>
        <strong>{target}</strong>
        {detail && <p className="muted small">{detail}</p>}
      </td>
    </tr>
  );
}

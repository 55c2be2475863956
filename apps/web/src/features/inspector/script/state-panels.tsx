import type { ScriptAnswer } from "@casement/engine";
import type { Json, ScriptPlan } from "@casement/topology";
import { type ReactNode, useState } from "react";
import { fieldColumns, keyColumn, timeColumn } from "../../../widgets/grid/columns.tsx";
import type { Column } from "../../../widgets/grid/data-grid.tsx";
import { RecordGrid } from "../../../widgets/grid/record-grid.tsx";
import { usePage } from "../../../widgets/grid/use-page.ts";
import { EmptyState, formatCount, Pending, plural } from "../../../widgets/index.ts";
import { formatBriefly } from "../../../widgets/text/time.ts";
import { useZone } from "../../../widgets/zone.ts";
import { FreezeButton } from "../parts/freeze-button.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { useAnswer } from "../queries/use-inspection.ts";

export function StorePanel({ node }: { node: string }): ReactNode {
  const zone = useZone();
  return (
    <KeyedList
      node={node}
      label="Store"
      noun="key"
      empty={
        <EmptyState title="The store is empty">
          What the script saves with ctx.store.put shows here.
        </EmptyState>
      }
      listIn={({ store }) => store}
      columnsOf={(rows, clock) => [
        ...(rows.some(({ expiresAt }) => expiresAt !== undefined)
          ? dueColumns(["Expires", "Expires at"], rows, ({ expiresAt }) => expiresAt, { clock, zone })
          : []),
        ...fieldColumns(rows, zone),
      ]}
    />
  );
}

export function TimersPanel({ node }: { node: ScriptPlan }): ReactNode {
  const zone = useZone();
  return (
    <KeyedList
      node={node.id}
      label="Timers"
      noun="pending timer"
      note={node.closeAfterIdleMs === null ? ". Only a later record fires them" : ""}
      empty={
        <EmptyState title="No timer is pending">
          What the script sets with ctx.timers.set shows here until it fires.
        </EmptyState>
      }
      listIn={({ timers }) => ({
        ...timers,
        entries: timers.entries.map(({ key, time }) => ({ key, timestamp: time, value: null })),
      })}
      columnsOf={(rows, clock) =>
        dueColumns(["Fires", "Fires at"], rows, ({ timestamp }) => timestamp, { clock, zone })
      }
    />
  );
}

/** How much event time is left, and the time itself. */
function dueColumns<Row>(
  [name, timeName]: [string, string],
  rows: Row[],
  dueAt: (row: Row) => number | undefined,
  { clock, zone }: { clock: number; zone: string },
): Column<Row>[] {
  const left = (time?: number) =>
    time === undefined ? "never" : `in ${formatBriefly(Math.max(0, time - clock))}`;
  return [
    { id: "due", name, width: 120, cell: (row) => left(dueAt(row)) },
    timeColumn(timeName, rows, zone, dueAt),
  ];
}

interface KeyedListProps<Row> {
  node: string;
  label: string;
  noun: string;
  note?: string;
  empty: ReactNode;
  listIn(answer: ScriptAnswer): { size: number; matched: number; entries: Row[] };
  /** Those after the key's. */
  columnsOf(rows: Row[], clock: number): Column<Row>[];
}

function KeyedList<Row extends { key: string; value: Json }>(props: KeyedListProps<Row>): ReactNode {
  const [search, setSearch] = useState("");
  const [frozen, setFrozen] = useState(false);
  const { offset, limit, onView } = usePage();
  const query = { type: "script", node: props.node, search, offset, limit } as const;
  const { answer, error } = useAnswer(
    JSON.stringify(query),
    async (subject) => ({ ...(await subject.inspect(query)), offset }),
    { frozen, slow: true },
  );
  if (!answer) return <Pending error={error} />;
  const { size, matched, entries } = props.listIn(answer);
  if (size === 0) return props.empty;
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search keys" value={search} onChange={setSearch} />
        <span className="grow muted">
          {matched < size && `${formatCount(matched)} of `}
          {plural(size, props.noun)}
          {props.note}
        </span>
        <FreezeButton frozen={frozen} onChange={setFrozen} />
      </div>
      <RecordGrid
        label={props.label}
        columns={[keyColumn(entries), ...props.columnsOf(entries, answer.clock ?? 0)]}
        count={matched}
        rowAt={(index) => entries[index - answer.offset]}
        onView={onView}
      />
    </>
  );
}

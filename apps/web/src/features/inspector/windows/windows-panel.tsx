import type { WindowPlan } from "@casement/topology";
import { PanelRightClose, PanelRightOpen } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useFeed } from "../../../model/context.ts";
import {
  EmptyState,
  formatCompact,
  formatShare,
  IconButton,
  Pending,
  plural,
  TabList,
  TabPanel,
  Tabs,
} from "../../../widgets/index.ts";
import { formatSpan } from "../../../widgets/text/time.ts";
import type { WindowRef } from "../timeline/scene.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { type TimelineSettings, useTimelineModel } from "../timeline/use-timeline-model.ts";
import { Silence } from "../why/silence.tsx";
import { TimelineToolbar } from "./timeline-toolbar.tsx";
import { WindowDetail } from "./window-detail.tsx";
import { WindowTable } from "./window-table.tsx";
import "../timeline/timeline.css";
import "./windows.css";

const SeriesChart = lazy(async () => ({ default: (await import("./series-chart.tsx")).SeriesChart }));

const RETENTION_HELP =
  "How long closed windows stay here, memory allowing. Set it under the node's More options.";

interface WindowsPanelProps {
  node: WindowPlan;
  onShowWhy: () => void;
}

/** The timeline of a window node, with a chart, a table or one window's details beside it. */
export function WindowsPanel({ node, onShowWhy }: WindowsPanelProps): ReactNode {
  const aggregates = node.aggregates.map((aggregate) => aggregate.as);
  const [chosen, setChosen] = useState<Partial<TimelineSettings>>({});
  const [selected, setSelected] = useState<WindowRef | null>(null);
  const [side, setSide] = useState("chart");
  const [sideShown, setSideShown] = useState(true);

  const shadeBy =
    chosen.shadeBy === null
      ? null
      : (aggregates.find((name) => name === chosen.shadeBy) ?? aggregates[0] ?? null);
  const settings: TimelineSettings = { search: "", sort: "activity", ...chosen, shadeBy };
  const model = useTimelineModel(node, settings);
  const { page, scene, frozen } = model;

  function select(window: WindowRef | null): void {
    setSelected(window);
    if (window) setSideShown(true);
    setSide((last) => (window ? "window" : last === "window" ? "chart" : last));
  }

  function change(changed: Partial<TimelineSettings>): void {
    setChosen({ ...chosen, ...changed });
    if (changed.shadeBy === undefined) model.scroll.scrollTo(0);
  }

  const sides = [
    { value: "chart", label: "Chart" },
    { value: "table", label: "Table" },
    ...(selected ? [{ value: "window", label: "Window" }] : []),
  ];
  return (
    <>
      <TimelineToolbar
        model={model}
        aggregates={aggregates}
        timeZone={"timeZone" in node ? node.timeZone : null}
        settings={settings}
        onChange={change}
      />
      <div className="windows">
        <div className="windows-main">
          <Timeline
            model={model}
            selected={selected}
            onSelect={select}
            onShowLate={onShowWhy}
            empty={
              !page ? (
                <Pending error={model.error} />
              ) : page.totalKeys === 0 ? (
                <Silence
                  node={node.id}
                  otherwise="No window is open, and no closed one is kept any longer."
                />
              ) : (
                page.matchedKeys === 0 && <EmptyState title="No key matches">Try fewer letters.</EmptyState>
              )
            }
          />
          <div className="timeline-footer">
            <Legend node={node.id} onShowWhy={onShowWhy} />
            <span className="grow truncate timeline-kept" title={model.error ?? RETENTION_HELP}>
              {model.error ??
                (page?.sampled
                  ? "A sample: each task reports some of its keys"
                  : page?.trimmed
                    ? "Trimmed: older closed windows were let go"
                    : `Retention: ${formatSpan(node.retentionMs)}`)}
            </span>
            <IconButton
              size="small"
              icon={sideShown ? PanelRightClose : PanelRightOpen}
              label={sideShown ? "Hide the chart and table" : "Show the chart and table"}
              onClick={() => setSideShown(!sideShown)}
            />
          </div>
        </div>
        {sideShown && scene && (
          <Tabs className="windows-side" value={side} onValueChange={setSide}>
            <TabList label="Beside the timeline" tabs={sides} />
            <TabPanel value="chart" className="tab-body" tabIndex={-1}>
              <Suspense>
                <SeriesChart
                  node={node}
                  aggregate={shadeBy}
                  range={scene.range}
                  search={settings.search}
                  frozen={frozen}
                />
              </Suspense>
            </TabPanel>
            <TabPanel value="table" className="tab-body" tabIndex={-1}>
              <WindowTable scene={scene} aggregates={aggregates} onSelect={select} />
            </TabPanel>
            <TabPanel value="window" className="tab-body" tabIndex={-1}>
              {selected && <WindowDetail node={node.id} selected={selected} frozen={frozen} />}
            </TabPanel>
          </Tabs>
        )}
      </div>
    </>
  );
}

function Legend({ node, onShowWhy }: { node: string; onShowWhy: () => void }): ReactNode {
  const counts = useFeed((feed) => feed.metrics?.nodes[node]);
  const late = counts?.dropped.late ?? 0;
  return (
    <ul className="legend" aria-label="Legend">
      <li data-tone="open">open</li>
      <li data-tone="grace">in grace</li>
      <li data-tone="closed">closed</li>
      <li data-tone="dropped">
        {counts && late > 0 ? (
          <button
            type="button"
            className="link late-link"
            title={plural(late, "late record")}
            onClick={onShowWhy}
          >
            {formatCompact(late)} late ({formatShare(late / counts.in)}), not counted. Why?
          </button>
        ) : (
          "late"
        )}
      </li>
    </ul>
  );
}

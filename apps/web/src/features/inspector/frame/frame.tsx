import { MousePointerClick } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { useEditor, useModel } from "../../../model/context.ts";
import { nodeName } from "../../../model/document/names.ts";
import { selectNode } from "../../../model/editor/store.ts";
import type { InspectorView } from "../../../shared/nodes/node-view.ts";
import { EmptyState, Select, TabList, TabPanel, Tabs } from "../../../widgets/index.ts";
import { SurpriseStrip } from "../parts/surprises.tsx";
import { ZoneSelect } from "../parts/zone-select.tsx";
import { TracePanel } from "../trace/trace-panel.tsx";
import { TracingProvider, useTracing } from "../trace/tracing.tsx";
import type { Focus } from "./use-focus.ts";

interface FrameProps {
  focus: Focus;
  modeSwitch: ReactNode;
  views: InspectorView[];
  /** Something has run, whose records can be followed. */
  canTrace: boolean;
  /** The controls that belong to the mode. */
  controls?: ReactNode;
  /** A line above the view. */
  notice?: ReactNode;
}

const traceTab = { value: "trace", label: "Trace" };

/** The header with its tabs, and the chosen view under it. */
export function Frame(props: FrameProps): ReactNode {
  return (
    <TracingProvider node={props.focus.node?.id}>
      <TabbedViews {...props} />
    </TracingProvider>
  );
}

function TabbedViews({ focus, modeSwitch, views, controls, notice, canTrace }: FrameProps): ReactNode {
  const tracing = useTracing();
  const view = views.find(({ id }) => id === focus.tab) ?? views[0];
  const tabs = views.map(({ id, label }) => ({ value: id, label }));

  // A button that opens the trace is covered by it, and would take the keyboard's focus along.
  const tracePanel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (tracing.isOpen && !document.activeElement?.closest('[role="tablist"]')) tracePanel.current?.focus();
  }, [tracing.isOpen]);

  function showTab(tab: string): void {
    if (tab === traceTab.value) tracing.open();
    else {
      tracing.close();
      focus.showTab(tab);
    }
  }

  return (
    <Tabs
      className="inspector"
      value={tracing.isOpen ? traceTab.value : (view?.id ?? "")}
      onValueChange={showTab}
    >
      <div className="inspector-header">
        {modeSwitch}
        {focus.node && <NodeSelect node={focus.node.id} />}
        {view && <TabList label="Views" tabs={canTrace || tracing.isOpen ? [...tabs, traceTab] : tabs} />}
        {!view && <span className="grow" />}
        {controls}
        <ZoneSelect />
      </div>
      {notice && <div className="inspector-notice">{notice}</div>}
      {view ? (
        <div className="inspector-views">
          <TabPanel
            key={`${focus.node?.id}\n${focus.port}\n${view.id}`}
            value={view.id}
            className="tab-body"
            tabIndex={-1}
            forceMount
            inert={tracing.isOpen}
          >
            {view.content}
          </TabPanel>
          <TabPanel ref={tracePanel} value={traceTab.value} className="tab-body" tabIndex={-1}>
            <TracePanel />
          </TabPanel>
        </div>
      ) : (
        <EmptyState icon={MousePointerClick} title="Nothing to inspect yet">
          Add a source. Its records show here at once, and so do the windows and results that follow from
          them.
        </EmptyState>
      )}
      {focus.node && <SurpriseStrip node={focus.node.id} />}
    </Tabs>
  );
}

const NodeSelect = memo(({ node }: { node: string }): ReactNode => {
  const { editor } = useModel();
  const ids = useEditor(useShallow(({ topology }) => topology.nodes.map(({ id }) => id)));
  const names = useEditor(useShallow(({ topology }) => topology.nodes.map(nodeName)));
  const options = ids.map((value, at) => ({ value, label: names[at] ?? value }));
  return (
    <Select
      className="quiet-select node-select"
      aria-label="Node to inspect"
      value={node}
      options={options}
      onChange={(id) => selectNode(editor, id)}
    />
  );
});

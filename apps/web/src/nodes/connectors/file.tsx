import { WrittenFiles } from "../../features/editor/controls/written-files.tsx";
import { FirstRows } from "../../features/editor/source/first-rows.tsx";
import { ReadingGuesses } from "../../features/editor/source/guesses.tsx";
import { recordsView } from "../../features/inspector/results/records-panel.tsx";
import type { SinkConnectorView, SourceConnectorView } from "./connector-view.ts";

export const fileSourceView: SourceConnectorView = {
  underOption: (slot) => (
    <>
      <FirstRows node={slot.node} under={slot.option} />
      {slot.option === "path" && <ReadingGuesses {...slot} noun="file" />}
    </>
  ),
  beforeMoreOptions: () => null,
};

export const fileSinkView: SinkConnectorView = {
  underOption: ({ node, option }) => option === "path" && <WrittenFiles node={node} />,
  views: (node) => [recordsView(node, [])],
  laterViews: () => [],
  liveViews: () => [],
};

import { ReadingGuesses } from "../../features/editor/source/guesses.tsx";
import { recordsView } from "../../features/inspector/results/records-panel.tsx";
import type { SinkConnectorView, SourceConnectorView } from "./connector-view.ts";

export const kafkaSourceView: SourceConnectorView = {
  underOption: (slot) => slot.option === "topic" && <ReadingGuesses {...slot} noun="topic" />,
  beforeMoreOptions: () => null,
};

export const kafkaSinkView: SinkConnectorView = {
  underOption: () => null,
  views: (node) => [recordsView(node, [])],
  laterViews: () => [],
  liveViews: () => [],
};

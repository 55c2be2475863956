export { updateConfig } from "./actions.ts";
export { type Feed, sampleKey, setFeed, useFeed } from "./feed.ts";
export { nameOf, nodeName } from "./names.ts";
export { findNode, isOpen, selectedEdge, selectedNode, selectNode, useEditor } from "./store.ts";

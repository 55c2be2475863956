export { updateConfig } from "./actions.ts";
export { type Feed, sampleKey, setFeed, useFeed } from "./feed.ts";
export { findNode, nodeName, selectedEdge, selectedNode, selectNode, useEditor } from "./store.ts";

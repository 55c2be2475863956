import type { ReactNode } from "react";
import { useFeed } from "../editor/feed.ts";

/** The preview's counts and a deployment's look alike, so the canvas says which it shows. */
export function CountsOrigin(): ReactNode {
  const mode = useFeed((feed) => feed.metrics && feed.mode);
  if (!mode) return null;
  return (
    <p className="counts-origin">{mode === "live" ? "Counts of the deployment" : "Counts of the preview"}</p>
  );
}

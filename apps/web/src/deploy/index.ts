export { StateBadge } from "./state-badge.tsx";
export { useDeployment } from "./status.ts";

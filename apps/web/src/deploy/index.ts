export { CommandButton, commandsIn } from "./command-button.tsx";
export { DeploymentBadge } from "./deployment-badge.tsx";
export { useAllDeployments, useDeployment } from "./status.ts";

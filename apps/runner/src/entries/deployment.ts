import { DeploymentProcess } from "../pipeline/deployment-process.ts";

new DeploymentProcess().listen();

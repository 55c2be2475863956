import { choices } from "../options/config.ts";
import type { Option } from "../options/option.ts";
import { defaultDeploySettings } from "./topology.ts";

/** The options of a topology's `deploy`. Those of the other engine are kept, so that one can switch back. */
export const deployOptions: readonly Option[] = [
  {
    name: "engine",
    label: "Engine",
    help: "What a deployment runs on.",
    control: "choice",
    choices: choices({ builtin: "Built-in", "kafka-streams": "Kafka Streams" }),
    default: defaultDeploySettings.engine,
  },
  {
    name: "memoryLimitMb",
    label: "Memory limit (MB)",
    help: "On the built-in engine: near this, the deployment stops at a checkpoint.",
    control: "number",
    integer: true,
    min: 64,
    max: 1_048_576,
    default: defaultDeploySettings.memoryLimitMb,
  },
  {
    name: "historyMb",
    label: "History (MB)",
    help: "On the built-in engine: the disk for what tracing, comparing and rebuilding need. 0 keeps nothing.",
    control: "number",
    integer: true,
    min: 0,
    max: 104_857_600,
    default: defaultDeploySettings.historyMb,
  },
  {
    name: "deadLettersMb",
    label: "Dead letters (MB)",
    help: "The room for dropped records: on disk, or on Kafka Streams in a topic. 0 keeps none.",
    control: "number",
    integer: true,
    min: 0,
    max: 16_384,
    default: defaultDeploySettings.deadLettersMb,
  },
  {
    name: "instances",
    label: "Instances",
    help: "On Kafka Streams: how many the runner starts.",
    control: "number",
    integer: true,
    min: 1,
    max: 64,
    default: defaultDeploySettings.instances,
  },
  {
    name: "standbyReplicas",
    label: "Standby replicas",
    help: "On Kafka Streams: how many warm copies of each store other instances keep.",
    control: "number",
    integer: true,
    min: 0,
    max: 8,
    default: defaultDeploySettings.standbyReplicas,
  },
];

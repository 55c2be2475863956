import { wholeValue } from "../../definitions/field-use.ts";
import { eventsOnly } from "../../definitions/kinds.ts";
import type { NodeDefinition } from "../../definitions/node.ts";
import { defaultInput, defaultOutput, droppedPort } from "../../definitions/ports.ts";
import { closeAfterIdleOption } from "../../definitions/timing-options.ts";
import { checkPorts } from "../../options/names.ts";
import { durationOf, namesOf, phrase } from "../../options/words.ts";
import { checkScriptCode } from "./code.ts";
import { failedCallFindings } from "./findings.ts";
import { mayKeepState } from "./state.ts";

export interface ScriptSettings {
  type: "script";
  code: string;
  /** The named outputs, besides `out` and `dropped`. */
  ports: string[];
  everyMs: number | null;
  closeAfterIdleMs: number | null;
  timeLimitMs: number;
  memoryLimitMb: number;
}

const about = {
  label: "Script",
  help: "Runs your JavaScript in a sandbox, with a durable store and timers.",
};

const starter = `function process(record, ctx) {
  ctx.forward(record);
}
`;

export const script: NodeDefinition<ScriptSettings> = {
  ...about,
  options: [
    {
      name: "code",
      label: "Code",
      help: "JavaScript that defines process(record, ctx). It may add onTimer(timer, ctx), and with every punctuate(time, ctx).",
      control: "code",
      language: "javascript",
      required: true,
    },
    {
      name: "ports",
      label: "Named outputs",
      help: "The ports that ctx.forward(record, port) can name.",
      control: "names",
      of: "port",
    },
    {
      name: "every",
      label: "Punctuate every",
      help: "Calls punctuate when event time crosses a multiple of this.",
      control: "duration",
      minMs: 1,
      placeholder: "Never",
    },
    { ...closeAfterIdleOption, label: "Go on after idle" },
    {
      name: "timeLimit",
      label: "Time limit",
      help: "How long one call may take, up to 30 s.",
      control: "duration",
      minMs: 1,
      default: "1s",
      advanced: true,
    },
    {
      name: "memoryLimitMb",
      label: "Memory limit (MB)",
      help: "The sandbox's memory. The store doesn't count towards it.",
      control: "number",
      integer: true,
      min: 16,
      max: 1024,
      default: 64,
      advanced: true,
    },
  ],
  presets: [{ id: "script", group: "Transform", ...about, config: { code: starter } }],
  inputs: [defaultInput],
  outputs: (config) => [...new Set([defaultOutput, ...namesOf(config, "ports"), droppedPort])],
  hasExclusiveOutputs: () => false,
  kinds: eventsOnly,
  summarize: (config) =>
    `Runs a script on each record${phrase(", and every ", durationOf(config, "every", ""))}`,
  read(values, report) {
    const ports = values.list("ports").map(String);
    checkPorts(ports, [droppedPort], (index) => `ports[${index}]`, report);
    const settings: ScriptSettings = {
      type: "script",
      code: values.text("code"),
      ports: ports.filter((port) => port !== defaultOutput),
      everyMs: values.optional("every", values.duration),
      closeAfterIdleMs: values.optional("closeAfterIdle", values.duration),
      timeLimitMs: values.duration("timeLimit"),
      memoryLimitMb: values.number("memoryLimitMb"),
    };
    if (settings.timeLimitMs > 30_000) {
      report({
        code: "limit",
        field: "timeLimit",
        message: "The time limit is over 30 s.",
        remedy: "Shorten it.",
      });
    }
    checkScriptCode(settings.code, settings.everyMs, report);
    return settings;
  },
  expressions: () => [],
  flow: ({ code, everyMs }) => ({
    keyedInputs: [],
    resultKey: { from: "code" },
    clock: null,
    passThrough: null,
    aggregates: null,
    // The store, the variables and the clock are each one for all keys.
    needsAllRecords: () => everyMs !== null || mayKeepState(code),
  }),
  fields: { infer: (_, { sampled }) => sampled(), needs: () => wholeValue },
  // The store is the script's own, and outlives any change to its code.
  state: { name: "its store", identity: () => ({}), adaptsTo: [], forgetsAt: () => Infinity },
  check() {},
  findings: ({ code }, counters) => failedCallFindings(code, counters),
};

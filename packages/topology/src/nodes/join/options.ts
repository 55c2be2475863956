import { defaultOutput } from "../../definitions/ports.ts";
import { closeAfterIdleOption, graceOption } from "../../definitions/timing-options.ts";
import { choices, onlyWhen } from "../../options/config.ts";
import type { Option } from "../../options/option.ts";
import { FOREVER, joinKinds } from "./settings.ts";

const span = { control: "duration", minMs: 0 } as const;

export const joinOptions: readonly Option[] = [
  {
    name: "with",
    label: "Join with",
    help: "A stream matches by time; a table holds the latest right value of each key.",
    control: "choice",
    choices: choices({ stream: "A stream", table: "A table" }),
    default: "stream",
  },
  {
    name: "kind",
    label: "Kind",
    help: "Which unmatched records come out too: none, the left ones, or those of both sides. Semi and anti give only the left records that have a partner in a table, or that have none.",
    control: "choice",
    choices: choices(joinKinds),
    default: "inner",
  },
  {
    name: "leftKey",
    label: "Left key",
    help: "What left records are matched by. Without it, their key.",
    control: "expression",
    input: "left",
  },
  {
    name: "rightKey",
    label: "Right key",
    help: "What right records are matched by. Without it, their key.",
    control: "expression",
    input: "right",
  },
  {
    name: "where",
    label: "Only pairs where",
    help: "A further condition, over left and right. Two records that fail it are no partners.",
    control: "expression",
    input: defaultOutput,
    placeholder: "left.amount <= right.limit",
  },
  ...onlyWhen({ with: ["stream"] }, [
    {
      name: "within",
      label: "Within",
      help: 'How far apart in time two records may be, either way. With "forever", nothing is forgotten.',
      ...span,
      orWord: FOREVER,
      placeholder: "5m",
    },
    { name: "before", label: "Before", help: "How much earlier the right record may be.", ...span },
    { name: "after", label: "After", help: "How much later the right record may be.", ...span },
    graceOption("How much longer a record waits for a partner that is out of order."),
    closeAfterIdleOption,
  ]),
  ...onlyWhen({ with: ["table"] }, [
    {
      name: "loadFirst",
      label: "Load the table first",
      help: "Reads the right side to its present end before any left record. The default for a file with no time.",
      control: "boolean",
    },
    {
      name: "asOf",
      label: "As of the left record's time",
      help: "Takes the right value that was in force at the left record's time, and not the one that came last.",
      control: "boolean",
      default: false,
    },
    ...onlyWhen({ asOf: ["true"] }, [
      {
        name: "history",
        label: "History",
        help: "How long replaced right values are kept. A left record that is older is late.",
        ...span,
        default: "1d",
      },
      graceOption("How long a left record waits for right values that are out of order."),
      closeAfterIdleOption,
    ]),
  ]),
];

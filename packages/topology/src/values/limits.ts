/** What a topology may ask for. Each is well above real use, and keeps one mistake from taking the machine. */
export const limits = {
  documentBytes: 5_000_000,
  documentDepth: 32,
  nodes: 1000,
  edges: 5000,
  idLength: 100,
  /** A topology's name, or a node's label. */
  nameLength: 500,
  descriptionLength: 20_000,
  ownerLength: 200,
  tags: 20,
  tagLength: 50,
  /** How many problems are reported at once. Finding a remedy takes time, so the search also stops there. */
  problems: 2000,
  /** Likewise for the unknown names in one object, and for edges that can't be. */
  problemsOfOneKind: 50,
  /** Aggregates, branches, ports or fields in one option. */
  listLength: 1000,
  expressionLength: 100_000,
  /** All of a topology's expressions together. */
  expressionsLength: 500_000,
  expressionDepth: 200,
  /** Operations that each take the result of the one before, as in `a + b + c`. */
  expressionOperations: 500,
  patternLength: 1000,
  /** An expression that would build longer text, or a list that takes more as JSON, gives null. */
  textLength: 10_000_000,
  /** Likewise for the nesting of a list that it builds. */
  valueDepth: 1000,
  /** Arithmetic is exact up to this many, as in IEEE 754's decimal128, and rounds half to even past that. */
  significantDigits: 34,
  /** A number with longer text, or a power of ten further from 0, makes its record unreadable. */
  numberLength: 1000,
  numberExponent: 6144,
  /** A text's length times the size of the regular expression that searches it. Past this, nothing matches. */
  regexWork: 500_000_000,
  /** What a function of items may do for one record, with those inside it: see `Work`. */
  lambdaWork: 100_000_000,
  /** The records in one match of a pattern node. */
  patternRecords: 1000,
  /** Those that are open in one group. Past this, the oldest fails. */
  patternAttempts: 1000,
  scriptLength: 500_000,
  /** A path, an address or any other plain text. */
  optionLength: 4096,
  parameters: 200,
  /** Their values together, each as often as it is used. */
  parametersLength: 500_000,
  /** Of one component, in a runner's library. */
  componentVersions: 1000,
  /** A topology's uses of components, the versions that it embeds, its notes and its frames: of each. */
  drawnItems: 500,
  /** The width or height of a note or a frame. */
  drawnSize: 1_000_000,
  componentNameLength: 80,
  /** A component's inputs, or its outputs. */
  componentPorts: 100,
  windowsPerRecord: 10_000,
  /** The empty windows that `fill` gives for a key in a row. */
  filledWindows: 1_000_000,
  /** The highest `limit` of a `collect`. */
  collectedValues: 100_000,
  /** The highest `n` of a `top`. One change can move every place. */
  topPlaces: 100_000,
  /** How many times one record can be copied by edges that part and meet again. */
  copiesPerRecord: 10_000,
  /** A hundred years. */
  durationMs: 36_500 * 86_400_000,
} as const;

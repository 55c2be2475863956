// What the field scanner's two halves agree on. AssemblyScript compiles this file too.

/** Where the parts of the module's memory start, after its own data. Only pages that are used take up room. */
export enum Area {
  TextIndex = 0x1_0000,
  Texts = 0x21_0000,
  /** For one call at a time. */
  Scratch = 0xe1_0000,
}

/** A group is small enough to stay in the processor's cache from being copied until its records are used. */
export enum Group {
  Records = 128,
  Bytes = 0x8000,
}

export enum TextCode {
  /** In characters. A longer text has no code. */
  Longest = 64,
  Lowest = 0x4000_0000,
  Multiplier = 0x2c1b_3c6d,
}

/** Byte offsets of the 32-bit words that say what is wanted at one place in a value. */
export enum Place {
  Name = 0,
  NameLength = 4,
  /** Where among a record's results the value goes, or -1 if only what lies below is wanted. */
  Result = 8,
  FirstChild = 12,
  BeyondChildren = 16,
  /** The results of all that lies below. */
  FirstBelow = 20,
  BeyondBelow = 24,
  Bytes = 28,
}

/** Byte offsets in what was found of one field. A small integer stands in Start, and a double from End on. */
export enum Result {
  Found = 0,
  Start = 4,
  End = 8,
  Code = 12,
  Bytes = 16,
}

export enum Found {
  Null = 0,
  True = 1,
  False = 2,
  SmallInteger = 3,
  Number = 4,
  /** A string with no escape. */
  PlainText = 5,
  /** Left to the parser. */
  Other = 6,
  /** A plain text that has a code. */
  CodedText = 7,
  /** From here on: one that also has a number in the dictionary, which is added to this. */
  NumberedText = 8,
}

export enum Verdict {
  Invalid = 0,
  Read = 1,
  /** The record is JSON, but its fields must be taken from the parser. */
  Unsure = 2,
  /** Likewise, and the parser may find one of its numbers to be past the limits. */
  Doubtful = 3,
}

/** Byte offsets in what the writer of rows knows of a table. Its columns follow. */
export enum Table {
  /** A bit for each length that a watched text has, counted round in 64. */
  WatchedLengths = 0,
  /** Each watched text is its length and its bytes. */
  Watched = 8,
  BeyondWatched = 12,
  BeyondColumns = 16,
  Delimiter = 20,
  KeepsSpellings = 24,
  Bytes = 28,
}

export enum ColumnWord {
  /** What stands in front of the column's value. */
  Label = 0,
  LabelLength = 4,
  Cells = 8,
  Bytes = 12,
}

/** What a column's cells may be besides words and whole numbers. A decimal mark is its own byte. */
export enum Cells {
  Text = -2,
  NoFractions = -1,
}

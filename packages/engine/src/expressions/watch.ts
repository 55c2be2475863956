import {
  type Ast,
  type Counter,
  childrenOf,
  type DeadEnd,
  type Demand,
  type Expression,
  type FieldRead,
  fieldCounter,
  followPath,
  type Guard,
  getField,
  getFieldIgnoringCase,
  isJsonObject,
  isNumeric,
  isWorthLookingInto,
  type Json,
  type Operand,
  type OperandCount,
  operandCounter,
  operandCounts,
  type PlanNode,
  sharedType,
  shortened,
  stringifyJson,
  tooMuchWorkCounter,
  typeOf,
  watchlistOf,
} from "@casement/topology";
import { ownText } from "../decoding/text.ts";
import type { StreamRecord } from "../records/record.ts";
import type { Counters } from "./counters.ts";
import { fitsAmongItems, fitsAsIndex, fitsInside } from "./fits.ts";
import type { Reader } from "./reader.ts";

const EXAMPLE_LENGTH = 40;

/** A counter that takes each record once. */
interface RecordCounter {
  counter: Counter;
  last: StreamRecord | null;
}

/** The types that a part of an expression has been found right to have, and which need no look from then on. */
export interface Fits {
  number: boolean;
  text: boolean;
  boolean: boolean;
}

const ALL_FIT: Readonly<Fits> = { number: true, text: true, boolean: true };

type Wrap = (read: Reader<Json>) => Reader<Json>;

/** Looks at a value that is out of the ordinary. True if others of its type need no look. */
type Look = (value: Json, record: StreamRecord) => boolean;

/**
 * Counts the missing fields and the wrong types that one node's expressions meet. While all is well, a watched
 * operand costs one test of whether its type has been found right before.
 */
export class Watch {
  private readonly recordCounters = new Map<string, RecordCounter>();
  /** By the place of each part that is looked at. */
  private readonly fits = new Map<Expression, Map<string, Fits>>();
  /** A source reads records ahead, and again after a restart. What it meets counts once the record has left it. */
  private deferred: WeakMap<StreamRecord, (() => void)[]> | null = null;

  constructor(
    private readonly node: PlanNode,
    private readonly counters: Counters,
    private readonly readsAhead: boolean,
  ) {}

  /** For `RecordAccess.watch`. Parts are found by their place in the text, as the compiler rebuilds the tree. */
  hookFor(expression: Expression): (part: Ast, read: Reader<Json>) => Reader<Json> {
    const guards = watchlistOf(this.node).guardsOf(expression);
    const wraps = new Map<string, Wrap[]>();
    const add = (part: Ast, wrap: Wrap) =>
      wraps.set(placeOf(part), [...(wraps.get(placeOf(part)) ?? []), wrap]);
    const between: [Ast, Wrap][] = [];
    const fits = this.fits.get(expression) ?? new Map<string, Fits>();
    if (guards.size > 0) this.fits.set(expression, fits);
    for (const [part, guard] of guards) {
      const look = this.lookFor(guard, expression.ignoreCase);
      if (look) {
        const own = fits.get(placeOf(part)) ?? noneFit();
        fits.set(placeOf(part), own);
        add(part, (read) => looking(read, look, own));
      }
      between.push(...this.wrapsBetween(guard, guards));
      if (guard.rooted) between.push(...this.wrapsOfRooted(part, guard.rooted, expression.ignoreCase));
    }
    for (const [part, wrap] of between) add(part, wrap);
    return (part, read) => wraps.get(placeOf(part))?.reduce((inner, wrap) => wrap(inner), read) ?? read;
  }

  /** For a part of an expression that has been compiled. */
  fitsOf(expression: Expression, part: Ast): Fits {
    return this.fits.get(expression)?.get(placeOf(part)) ?? ALL_FIT;
  }

  /** For `RecordAccess.gaveUp`. */
  readonly gaveUp = (record: StreamRecord): void =>
    this.count(this.recordCounter(tooMuchWorkCounter), record, null);

  /** A source calls this for each record that it gives out or drops. */
  release(record: StreamRecord): void {
    if (this.deferred === null) return;
    for (const count of this.deferred.get(record) ?? []) count();
  }

  private lookFor({ field, operand, use }: Guard, ignoreCase: boolean): Look | undefined {
    const presence = field && this.lookForField(field, ignoreCase);
    const type = operand && use && this.lookForType(operand, use.demand);
    if (!presence || !type) return presence ?? type;
    return (value, record) => {
      const isPresent = presence(value, record);
      return type(value, record) && isPresent;
    };
  }

  private wrapsOfRooted(
    part: Ast,
    { field, root }: NonNullable<Guard["rooted"]>,
    ignoreCase: boolean,
  ): [Ast, Wrap][] {
    let start: Json = null;
    const keep: Wrap = (read) => (record) => {
      start = read(record);
      return start;
    };
    const look = this.lookForField(field, ignoreCase, () => ({ [field.path[0] as string]: start }));
    return [
      [root, keep],
      [part, (read) => looking(read, look)],
    ];
  }

  private lookForField(
    field: FieldRead,
    ignoreCase: boolean,
    wholeOf: Reader<Json> = ({ value }) => value,
  ): Look {
    const had = this.counters.named(fieldCounter(field, "had"));
    const lacked = this.recordCounter(fieldCounter(field, "lacked"));
    const lookInto = (record: StreamRecord) => {
      const { counter } = lacked;
      if (!isWorthLookingInto(counter.count)) return;
      const end = followPath(wholeOf(record), field.path, {
        ignoreCase,
        known: counter.example as DeadEnd | null,
      });
      if (end === "present") had.count = 1;
      else counter.example = end;
    };
    const lookAtOwners = this.lookForOwners(field, ignoreCase);
    return (value, record) => {
      if (value !== null) had.count = 1;
      else if (had.count === 0) this.count(lacked, record, lookInto);
      if (value === null) lookAtOwners?.(record);
      return had.count > 0;
    };
  }

  /** For a path that gave null: finds a step that led to something which has no fields. */
  private lookForOwners({ path, owners }: FieldRead, ignoreCase: boolean) {
    if (owners.length === 0) return null;
    const read = ignoreCase ? getFieldIgnoringCase : getField;
    const blamers = owners.map((owner) => this.blamer(owner));
    return (record: StreamRecord): void => {
      // The scanner leaves any record with such a step to the parser.
      let owner = record.isDecoded ? record.value : null;
      for (let depth = 0; depth < blamers.length && isJsonObject(owner); depth++) {
        owner = read(owner, path[depth] as string);
        if (owner !== null && !isJsonObject(owner))
          blamers[depth]?.(typeOf(owner) as OperandCount, owner, record);
      }
    };
  }

  private lookForType(operand: Operand, demand: Demand): Look | undefined {
    if (demand.rule !== "types" && demand.rule !== "unmixed" && demand.rule !== "invalid") return undefined;
    const blame = this.blamer(operand);
    if (demand.rule === "invalid") {
      return (value, record) => {
        if (value !== null) blame("invalid", value, record);
        return false;
      };
    }
    const numeric = this.counters.named(operandCounter(operand, "numeric"));
    return (value, record) => {
      if (value === null) return false;
      const type = typeOf(value);
      const fits = demand.rule === "types" ? demand.types.includes(type) : type === "number";
      if (!fits) blame(type as OperandCount, value, record);
      else if (demand.rule === "unmixed") numeric.count = 1;
      else if (demand.ofNumbers && Array.isArray(value)) {
        const other = value.find((item) => item !== null && !isNumeric(item));
        if (other !== undefined) blame("mixed", other, record);
      }
      return fits;
    };
  }

  /** The checks that take two values: two operands, or what goes into a conversion and what comes out. */
  private wrapsBetween({ operand, use }: Guard, guards: ReadonlyMap<Ast, Guard>): [Ast, Wrap][] {
    const parent = use?.parent;
    if (!operand || !use || !parent) return [];
    const { demand, part } = use;
    const blame = this.blamer(operand);
    let first: Json = null;
    const keep: Wrap = (read) => (record) => {
      first = read(record);
      return first;
    };

    if (demand.rule === "readable") {
      const check: Wrap = (read) => (record) => {
        const result = read(record);
        if (result === null && typeof first === "string" && first !== "") blame("unreadable", first, record);
        return result;
      };
      return [
        [part, keep],
        [parent, check],
      ];
    }

    if (demand.rule === "searched" || demand.rule === "index") {
      const fits =
        demand.rule === "index" ? fitsAsIndex : parent.kind === "call" ? fitsInside : fitsAmongItems;
      let whole: Json = null;
      const keepWhole: Wrap = (read) => (record) => {
        whole = read(record);
        return whole;
      };
      const check: Wrap = (read) => (record) => {
        const result = read(record);
        if ((result === null || result === false) && first !== null && !fits(first, whole))
          blame(typeOf(first) as OperandCount, first, record);
        return result;
      };
      return [
        [part, keep],
        [childrenOf(parent).find((child) => child !== part) as Ast, keepWhole],
        [parent, check],
      ];
    }

    const other =
      parent.kind === "binary" && parent.left === part ? guards.get(parent.right)?.operand : undefined;
    if (demand.rule !== "alike" || parent.kind !== "binary" || !other) return [];
    const blameOther = this.blamer(other);
    const check: Wrap = (read) => (record) => {
      const second = read(record);
      if (
        typeof first === "number"
          ? typeof second === "number"
          : typeof first === "string" && typeof second === "string"
      )
        return second;
      if (first === null || second === null) return second;
      const [a, b] = [typeOf(first), typeOf(second)];
      const wanted = sharedType(a, b, demand.ordered);
      if (a !== wanted) blame(a as OperandCount, first, record);
      if (b !== wanted) blameOther(b as OperandCount, second, record);
      return second;
    };
    return [
      [part, keep],
      [parent.right, check],
    ];
  }

  private blamer(operand: Operand): (what: OperandCount, value: Json, record: StreamRecord) => void {
    const counters = new Map(
      operandCounts.map((what) => [what, this.recordCounter(operandCounter(operand, what))]),
    );
    return (what, value, record) => {
      const wrong = counters.get(what) as RecordCounter;
      const { counter } = wrong;
      const keepExample = () => {
        counter.example ??= ownText(
          shortened(typeof value === "string" ? value : stringifyJson(value), EXAMPLE_LENGTH),
        );
      };
      this.count(wrong, record, counter.example === null ? keepExample : null);
    };
  }

  private recordCounter(name: string): RecordCounter {
    const found = this.recordCounters.get(name) ?? { counter: this.counters.named(name), last: null };
    this.recordCounters.set(name, found);
    return found;
  }

  private count(
    own: RecordCounter,
    record: StreamRecord,
    then: ((record: StreamRecord) => void) | null,
  ): void {
    if (own.last === record) return;
    own.last = record;
    if (this.readsAhead) {
      this.defer(own.counter, record, then);
      return;
    }
    own.counter.count++;
    then?.(record);
  }

  private defer(counter: Counter, record: StreamRecord, then: ((record: StreamRecord) => void) | null): void {
    this.deferred ??= new WeakMap();
    const counts = this.deferred.get(record) ?? [];
    counts.push(() => {
      counter.count++;
      then?.(record);
    });
    this.deferred.set(record, counts);
  }
}

/** `x not in y` is two parts with one range. */
function placeOf({ kind, from, to }: Ast): string {
  return `${from} ${to} ${kind === "unary"}`;
}

function noneFit(): Fits {
  return { number: false, text: false, boolean: false };
}

function looking(read: Reader<Json>, look: Look, fits = noneFit()): Reader<Json> {
  return (record) => {
    const value = read(record);
    if (typeof value === "number") fits.number ||= look(value, record);
    else if (typeof value === "string") fits.text ||= look(value, record);
    else if (typeof value === "boolean") fits.boolean ||= look(value, record);
    else look(value, record);
    return value;
  };
}

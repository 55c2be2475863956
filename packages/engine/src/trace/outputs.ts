import { defaultOutput } from "@casement/topology";
import type { DropReason } from "../api/output.ts";
import type { Lineage, Makeup, Output, Room } from "../operator-interface/lineage.ts";
import type { PresentRows } from "../operator-interface/table.ts";
import { rowAt } from "../operators/common/lineage/parts.ts";
import { Change, type Row, recordOfChange } from "../records/change.ts";
import type { StreamRecord } from "../records/record.ts";
import { DROPPED, type GraphNode } from "../runtime/graph/node.ts";
import type { Entry, Input, InputPart, Site } from "./entry.ts";
import type { Matcher } from "./matching.ts";
import { readingOf } from "./reading.ts";

/** What the nodes of one rerun share. */
export interface RerunState {
  room: Room;
  serial: number;
  /** Set for a search forward: only what comes from a source record that matches gets an entry. */
  matches: Matcher | null;
}

export interface TappedNode {
  readonly node: GraphNode;
  readonly site: Site;
  readonly lineage: Lineage;
  readonly lastDrop: { record: StreamRecord; reason: DropReason; isOwn: boolean } | null;
  keep(): Input | null;
  keepRow(port: string, key: string): Input | null;
}

type Sent = StreamRecord | Change;

/** Makes entries of what a node gives out. Each method gives null for what a search forward doesn't follow. */
export class Outputs {
  private last: { port: string; number: number; entry: Entry | null } | null = null;
  private readonly lastRead: { record: StreamRecord | null; entry: Entry | null } = {
    record: null,
    entry: null,
  };
  /** Of a table that can't be asked for a key, as it was after so many changes. */
  private indexed: { port: string; number: number; rows: Map<string | null, Row> } | null = null;
  private readonly matches: ReturnType<Matcher> | undefined;

  constructor(
    private readonly tap: TappedNode,
    private readonly state: RerunState,
  ) {
    this.matches = tap.site.plan.type === "source" ? state.matches?.(tap.site, tap.node.compile) : undefined;
  }

  /** Calls `listen` before the nodes behind the port get what is sent. */
  watch(port: string, listen: (sent: Sent) => void): void {
    const { isTable, changeReceivers, receivers } = this.tap.node.output(port);
    const list: ((sent: never) => void)[] = isTable ? changeReceivers : receivers;
    list.unshift(listen);
  }

  /** Call it last, so that the lineage hears of an output before any who ask it. */
  tellLineage(): void {
    const { node, lineage } = this.tap;
    for (const [port, { forgetReceivers }] of node.ports) {
      if (lineage.gave && port !== DROPPED) this.watch(port, (sent) => lineage.gave?.(outputOf(port, sent)));
      if (lineage.forgot) forgetReceivers.push(lineage.forgot);
    }
  }

  /** For what is being sent now. */
  sent(port: string, sent: Sent): Entry | null {
    const { node } = this.tap;
    if (node.definition.role === "source" && !(sent instanceof Change) && port !== DROPPED)
      return this.read(sent);
    const number = node.output(port).count;
    if (this.last?.port !== port || this.last.number !== number) {
      const entry =
        port === DROPPED
          ? this.dropped(sent as StreamRecord)
          : this.made(outputOf(port, sent), () => this.tap.keep());
      if (entry !== null) entry.number = number;
      this.last = { port, number, entry };
    }
    return this.last.entry;
  }

  /** For a row that the node's table has now. */
  present(port: string, row: Row): Entry | null {
    const { tap } = this;
    const key = row.key as string;
    return this.made({ port, record: row, change: null }, () =>
      tap.keepRow(tap.lineage.portBefore?.(key) ?? "in", tap.lineage.keyBefore?.(key) ?? key),
    );
  }

  presentAt(port: string, key: string): Entry | null {
    const row = this.rowAt(port, key);
    return row && this.present(port, row);
  }

  rowAt(port: string, key: string): Row | null {
    const { node } = this.tap;
    const rows = node.operator.tables?.rows?.(port) as PresentRows;
    if (rows.isOrdered) return rowAt(rows, key);
    const number = node.output(port).count;
    if (this.indexed?.port !== port || this.indexed.number !== number) {
      this.indexed = { port, number, rows: new Map() };
      for (const row of rows.scan()) if (row !== null) this.indexed.rows.set(row.key, row);
    }
    return this.indexed.rows.get(key) ?? null;
  }

  /** For a source's record. */
  read(record: StreamRecord, isUnreadable = false): Entry | null {
    if (this.lastRead.record === record) return this.lastRead.entry;
    const { node } = this.tap;
    const { plan } = node;
    this.lastRead.record = record;
    this.lastRead.entry = null;
    if (plan.type !== "source" || this.matches?.(record) === false) return null;
    const entry = this.entry(defaultOutput, record, undefined);
    entry.number = node.output().count;
    entry.reading = readingOf(record, {
      source: plan.id,
      keepsTime: plan.time === null,
      isRow: plan.gives === "table",
      isUnwrapped: plan.envelope !== null,
      isUnreadable,
    });
    this.lastRead.entry = entry;
    return entry;
  }

  /** For a dead letter that goes back into the node behind the port. The way by which it first came is not known. */
  resent(port: string, record: StreamRecord): Entry | null {
    // A search starts from what sources read.
    if (this.state.matches !== null) return null;
    const source = record.origin?.source ?? this.tap.node.plan.id;
    const options = { source, keepsTime: true, isRow: false, isUnwrapped: false, isUnreadable: false };
    return Object.assign(this.entry(port, record, undefined), { reading: readingOf(record, options) });
  }

  entry(port: string, record: StreamRecord, before: Row | null | undefined): Entry {
    const [site, serial] = [this.tap.site, this.state.serial++];
    return {
      site,
      port,
      number: 0,
      serial,
      record: record.detached(),
      before,
      reading: null,
      cause: null,
      makeup: null,
    };
  }

  private made(output: Output, causeOf: () => Input | null): Entry | null {
    let makeup = this.tap.lineage.makeupOf(output);
    const cause = makeup === null ? causeOf() : null;
    if (this.state.matches !== null) {
      const parts =
        (makeup?.().parts as InputPart[] | undefined)?.filter(({ note }) => note === undefined) ?? [];
      if (cause === null && parts.length === 0) return null;
      makeup &&= (): Makeup => ({ needs: [], parts, isShort: false });
    }
    return Object.assign(this.entry(output.port, output.record, output.change?.before), { cause, makeup });
  }

  private dropped(wrapped: StreamRecord): Entry | null {
    const { node, lastDrop } = this.tap;
    const isSource = node.definition.role === "source";
    const read = isSource && lastDrop ? this.read(lastDrop.record, lastDrop.reason === "unreadable") : null;
    const cause = !isSource && lastDrop?.isOwn ? this.tap.keep() : null;
    if (this.state.matches !== null && cause === null && read === null) return null;
    const reading = read?.reading
      ? { ...read.reading, sample: { value: read.record.value, ...read.reading.sample } }
      : null;
    return Object.assign(this.entry(DROPPED, wrapped, undefined), { cause, reading });
  }
}

function outputOf(port: string, sent: Sent): Output {
  return sent instanceof Change
    ? { port, record: recordOfChange(sent), change: sent }
    : { port, record: sent, change: null };
}

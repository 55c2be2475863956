import type { Receiver } from "../../operator-interface/operator.ts";
import type { Step } from "../../operator-interface/step.ts";
import type { ChangeReceiver, TableOutput } from "../../operator-interface/table.ts";
import { Change, isSameRow, type Row, recordOfChange } from "../../records/change.ts";
import type { StreamRecord } from "../../records/record.ts";
import type { ScannedReceiver, ScannedRecord } from "../../records/scanned-record.ts";
import { RecentRecords } from "./recent.ts";
import { RecentChanges } from "./recent-changes.ts";

const SAMPLED_RECORDS = 32;
/** Each 4 kB of a record count as one more chance to yield, so that large ones don't pile up unnoticed. */
const WEIGHT_SHIFT = 12;

/** An output of a node. It counts what leaves, and copies it to its edges in their order. */
export class Port {
  count = 0;
  /** What a checkpoint had counted, before this run. */
  restoredCount = 0;
  readonly receivers: Receiver[] = [];
  /** Of its last edge, if that can take scanned records. */
  scannedReceiver: ScannedReceiver | null = null;
  /** Of the edges that lead to a table. */
  readonly deleteReceivers: Receiver[] = [];
  readonly recent: RecentRecords | null;
  /** It gives changes to a table, and no records. */
  isTable = false;
  /** Its node is being rebuilt, and the nodes behind it will be. */
  isMuted = false;
  readonly changeReceivers: ChangeReceiver[] = [];
  readonly forgetReceivers: ((row: Row) => void)[] = [];
  recentChanges: RecentChanges | null = null;

  constructor(
    inspected: boolean,
    private readonly step: Step,
  ) {
    this.recent = inspected ? new RecentRecords(SAMPLED_RECORDS) : null;
  }

  readonly send: Receiver = (record) => {
    this.count++;
    this.recent?.add(record);
    const { receivers, step } = this;
    // Most ports have one edge.
    if (!step.shouldYield(1 + ((record.end - record.start) >> WEIGHT_SHIFT)) && receivers.length === 1)
      (receivers[0] as Receiver)(record);
    else this.sendToAll(record);
  };

  get takesScanned(): boolean {
    return this.scannedReceiver !== null && this.receivers.length === 1;
  }

  sendScanned(record: ScannedRecord): boolean {
    if (!this.takesScanned || !(this.scannedReceiver as ScannedReceiver)(record)) return false;
    this.count++;
    this.recent?.add(record.later());
    return true;
  }

  private sendToAll(record: StreamRecord): void {
    const { receivers, step } = this;
    for (let index = 0; index < receivers.length; index++) {
      if (step.yielded) {
        this.deferFrom(index, receivers, record);
        return;
      }
      (receivers[index] as Receiver)(record);
    }
  }

  readonly sendDelete: Receiver = (record) => {
    if (this.deleteReceivers.length === 0) return;
    this.count++;
    this.recent?.add(record);
    this.step.each(this.deleteReceivers, (receiver) => receiver(record));
  };

  disconnect(): void {
    for (const list of [this.receivers, this.deleteReceivers, this.changeReceivers, this.forgetReceivers])
      list.length = 0;
    this.scannedReceiver = null;
  }

  asTable(): TableOutput {
    this.isTable = true;
    if (this.recent !== null) this.recentChanges ??= new RecentChanges();
    return this.tableOutput;
  }

  private readonly tableOutput: TableOutput = {
    forget: (row) => this.step.each(this.forgetReceivers, (receiver) => receiver(row)),
    send: (key, before, after) => {
      if (!this.isMuted && !isSameRow(before, after)) this.tableOutput.sendChanged(key, before, after);
    },
    sendChanged: (key, before, after, note) => {
      if (this.isMuted) return;
      const { changeReceivers: receivers, step } = this;
      const change = new Change(key, before, after, step.timestamp, note);
      this.count++;
      this.recent?.add(recordOfChange(change));
      this.recentChanges?.add(change);
      step.shouldYield(1 + (after === null ? 0 : (after.end - after.start) >> WEIGHT_SHIFT));
      for (let index = 0; index < receivers.length; index++) {
        if (step.yielded) return this.deferFrom(index, receivers, change);
        (receivers[index] as ChangeReceiver)(change);
      }
    },
  };

  private deferFrom<Sent>(index: number, receivers: ((sent: Sent) => void)[], sent: Sent): void {
    this.step.each(receivers, (receiver) => receiver(sent), index);
  }
}

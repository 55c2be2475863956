package pipeline.support.runtime;

import pipeline.support.records.Event;
import pipeline.support.records.Stamp;

/**
 * One task's share of a node that has a clock. Its clock is stored with its state. The DSL's windows
 * forget theirs on a restart, and would then take records for a window that has already been given out.
 */
public abstract class ClockedOperator extends StatefulOperator {
  /** What the record in hand is judged by: the clock, or that of its own partition where this is further on. */
  protected long recordClock;
  /** The clock without the jump by which the end of the input closes everything. */
  protected long reached;

  private Peers peers;
  private Notes notes;
  private TimesAhead ahead;
  /** Whether it takes records as they come, so that their times must wait in {@link #ahead}. */
  private boolean waitsForSenders;
  /** For what the clock releases: the position up to which nothing had been due, and what is being sent. */
  private long releasedFrom;
  private long dueAt = -1;
  private long dueTime;
  private long peersPosition;
  private IdleClock idle;

  protected ClockedOperator(StatefulNode node, int figureCount) {
    super(node, figureCount);
  }

  /** Gives out whatever the watermark has passed. */
  protected abstract void closeDue();

  /** Lets a record move the clock, before it is judged. */
  protected void moveClock(Event event) {
    idle.onRecord(context.currentSystemTimeMs());
    long time = Math.max(app.clockTimeOf(event.time), arrived == null ? -1 : arrived.highest());
    // What a release without clocks left in the topic has no position, and waits for one that is as high as its time.
    if (waitsForSenders) ahead.add(arrived == null ? time : arrived.position(), time);
    else advance(time);
    recordClock = arrived == null && waitsForSenders ? clock : Math.max(clock, time);
  }

  /** Gives out a result that became due when the watermark reached a time. */
  protected void emitDue(Event event, long dueWatermark) {
    whenDue(event.time, dueWatermark, () -> emit(event));
  }

  protected void whenDue(long timestamp, long dueWatermark, Runnable giving) {
    dueAt = Math.max(0, Math.min(clock, dueWatermark + node.graceMs));
    dueTime = timestamp;
    giving.run();
    dueAt = -1;
  }

  @Override
  protected void closeAll() {
    advance(Task.END_OF_TIME, reached);
  }

  @Override
  protected void onTick(long nowMs) {
    if (!node.hasClock()) return;
    long time = Math.max(peers.clockAt(input.passed()), ahead.take(input.position()));
    if (app.ending == null) time = Math.max(time, idle.onTick(nowMs, clock, isCaughtUp(), peers::areAllIdle));
    long target = time;
    if (target > clock) task.step(input.position(), target, () -> advance(target));
    peersPosition = peers.position();
  }

  @Override
  protected long position() {
    if (app.ending != null) return input.position();
    // Another task's record may have closed what this one still holds, and anything due later has a higher position.
    return node.hasClock() ? Math.min(input.position(), Math.max(clock, peersPosition)) : input.position();
  }

  @Override
  protected long sentClock() {
    return node.hasClock() ? Math.max(0, clock) : 0;
  }

  @Override
  Stamp stamp(long highest) {
    if (dueAt < 0 || !node.hasClock()) return super.stamp(highest);
    long position = Math.min(task.position, Math.max(dueAt, releasedFrom));
    return new Stamp(node.senderId, task.partition, position, dueAt, dueTime, highest);
  }

  @Override
  void share() {
    if (!node.hasClock()) {
      super.share();
      return;
    }
    long awaited = Math.max(input.awaited(), ahead.awaited());
    app.board.post(node.storeName, task.partition, notes.next(input, clock, isCaughtUp(), idle.isQuiet(), awaited));
  }

  @Override
  void resume() {
    peers = new Peers(app.board, node.storeName, app.graph().tasksOf(node.name), task.partition);
    peersPosition = peers.position();
    notes = new Notes(store, clock);
    waitsForSenders = node.hasClock() && input instanceof Inbox inbox && !inbox.merges;
    // A version that merges its input may still find times that the one before it had put off.
    ahead = new TimesAhead(store);
    reached = clock;
    releasedFrom = 0;
    dueAt = -1;
    idle = new IdleClock(node, context.currentSystemTimeMs());
    // An edit may have shortened the grace.
    if (clock >= 0) closeDue();
  }

  private void advance(long time) {
    advance(time, time);
  }

  private void advance(long time, long reachedTime) {
    if (time <= clock) return;
    releasedFrom = Math.min(task.previousPosition, Math.max(clock, peersPosition));
    clock = time;
    reached = reachedTime;
    watermark = Math.max(watermark, clock - node.graceMs);
    closeDue();
  }
}

package pipeline.support.runtime;

import java.util.function.BooleanSupplier;

/** Works out where {@link StatefulNode#closeAfterIdle} puts a clock, from the wall-clock times of records and ticks. */
public final class IdleClock {
  /** A gap between two ticks that is longer than this was a pause. */
  private static final long PAUSE_MS = 2000;

  private final StatefulNode node;
  private long lastRecordAtMs;
  private long lastTickAtMs;
  private boolean isQuiet;
  private long idleSinceMs = -1;
  private long clockWhenIdle;

  public IdleClock(StatefulNode node, long nowMs) {
    this.node = node;
    this.lastRecordAtMs = nowMs;
  }

  public void onRecord(long nowMs) {
    lastRecordAtMs = nowMs;
    idleSinceMs = -1;
  }

  /** Whether this task was caught up at the last tick, and had had no record for long enough. */
  boolean isQuiet() {
    return isQuiet;
  }

  /** Gives the time that the clock belongs at, or -1 while any task of the node has had records lately. */
  public long onTick(long nowMs, long clock, boolean isCaughtUp, BooleanSupplier areOthersIdle) {
    if (node.closeAfterIdle == null) return -1;
    // No tick comes while the instance is paused, and records may be waiting. That time was not idle.
    long pausedMs = nowMs - Math.max(lastTickAtMs, lastRecordAtMs);
    lastTickAtMs = nowMs;
    if (pausedMs > PAUSE_MS) {
      lastRecordAtMs += pausedMs;
      if (idleSinceMs >= 0) idleSinceMs += pausedMs;
    }
    if (!isCaughtUp) lastRecordAtMs = nowMs;
    isQuiet = isCaughtUp && nowMs - lastRecordAtMs >= node.closeAfterIdle.toMillis();
    if (!isQuiet || clock < 0 || !areOthersIdle.getAsBoolean()) {
      idleSinceMs = -1;
      return -1;
    }
    if (idleSinceMs < 0) {
      idleSinceMs = nowMs - node.closeAfterIdle.toMillis();
      clockWhenIdle = clock;
    }
    return clockWhenIdle + nowMs - idleSinceMs;
  }
}

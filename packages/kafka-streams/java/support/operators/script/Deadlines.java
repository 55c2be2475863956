package pipeline.support.operators.script;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import pipeline.support.state.Binary;
import pipeline.support.state.Store;
import pipeline.support.state.Timers;

/** At most one time for each key, which can be found by key and in the order of time. */
final class Deadlines {
  private final Store store;
  private final char byKey;
  private final Timers queue;
  private final long[] figures;
  private final int figure;
  /** Between {@link #hold} and {@link #release}: the keys that have been set, and are not in the queue yet. */
  private Set<String> held;

  /** The two letters begin its keys in the store, and {@code figures[figure]} counts the times. */
  Deadlines(Store store, char byKey, char byTime, long[] figures, int figure) {
    this.store = store;
    this.byKey = byKey;
    this.queue = new Timers(store, byTime);
    this.figures = figures;
    this.figure = figure;
  }

  long size() {
    return figures[figure];
  }

  Long get(String key) {
    byte[] time = size() == 0 ? null : store.get(storeKey(key));
    return time == null ? null : ByteBuffer.wrap(time).getLong();
  }

  /** Null deletes. */
  void set(String key, Long time) {
    Long before = get(key);
    if (before == null && time == null) return;
    if (before != null) queue.cancel(before, key);
    figures[figure] += (time == null ? 0 : 1) - (before == null ? 0 : 1);
    store.put(storeKey(key), time == null ? null : new Binary().whole(time).toArray());
    if (time == null) return;
    if (held == null) queue.set(time, key);
    else held.add(key);
  }

  /** Removes and fires all that are due, also those that an action sets. */
  void fireUntil(long until, Timers.Action action) {
    if (size() == 0) return;
    queue.fireUntil(until, (time, key) -> {
      store.put(storeKey(key), null);
      figures[figure]--;
      action.fire(time, key);
    });
  }

  /** What is set from now on doesn't fire before {@link #release}. Both must be in one step. */
  void hold() {
    held = new HashSet<>();
  }

  void release() {
    Set<String> keys = held;
    held = null;
    for (String key : keys) set(key, get(key));
  }

  /** See {@link Timers#scan}. */
  void scan(BiPredicate<Long, String> visitor) {
    if (size() > 0) queue.scan(visitor);
  }

  private Bytes storeKey(String key) {
    return new Binary().tag(byKey).name(key).toKey();
  }
}

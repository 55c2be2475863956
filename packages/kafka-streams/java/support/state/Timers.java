package pipeline.support.state;

import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/** Timers for keys, which can be cancelled, and fire by time and then by key. */
public final class Timers {
  public interface Action {
    void fire(long time, String key);
  }

  private record Timer(long time, String key) {}

  private static final byte[] PRESENT = {1};

  private final Store store;
  private final char prefix;
  private final Schedule schedule;
  /** Those up to {@link #takenUntil}, which have left the store to fire within this step. */
  private final TreeSet<Timer> due = new TreeSet<>(Comparator.comparingLong(Timer::time).thenComparing(Timer::key));
  private long takenUntil = -1;

  public Timers(Store store) {
    this(store, 't');
  }

  /** @param prefix the first byte of their keys, for a second set in one store */
  public Timers(Store store, char prefix) {
    this.store = store;
    this.prefix = prefix;
    this.schedule = new Schedule(store, prefix);
  }

  public void set(long time, String key) {
    if (time <= takenUntil) due.add(new Timer(time, key));
    else schedule.put(time, schedule.at(time).name(key).toKey(), PRESENT);
  }

  public void cancel(long time, String key) {
    if (time <= takenUntil) due.remove(new Timer(time, key));
    else store.put(schedule.at(time).name(key).toKey(), null);
  }

  /** Fires all that are due, also those that an action sets. */
  public void fireUntil(long time, Action action) {
    take(time);
    fireTaken(time, action);
    takenUntil = -1;
  }

  /** Visits those in the store in the order in which they will fire, until the visitor gives false. */
  public void scan(BiPredicate<Long, String> visitor) {
    store.scan(new Binary().tag(prefix).toKey(), (key, present) -> visitor.test(key.getLong(), Binary.readName(key)));
  }

  /** For a caller that has work of its own between the timers. It must end with {@link #fireUntil}. */
  public void take(long until) {
    if (until <= takenUntil) return;
    for (Schedule.Entry entry : schedule.takeDue(until)) due.add(new Timer(entry.due(), Binary.readName(entry.id())));
    takenUntil = until;
  }

  public void fireTaken(long until, Action action) {
    while (!due.isEmpty() && due.first().time <= until) {
      Timer timer = due.pollFirst();
      action.fire(timer.time, timer.key);
    }
  }
}

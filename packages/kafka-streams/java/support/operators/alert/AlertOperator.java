package pipeline.support.operators.alert;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import pipeline.support.records.Changes;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.ClockedOperator;
import pipeline.support.runtime.Listing;
import pipeline.support.runtime.TaskState;
import pipeline.support.state.Binary;
import pipeline.support.state.StoreHeader;
import pipeline.support.state.Timers;
import pipeline.support.time.IsoTime;
import pipeline.support.values.Json;
import pipeline.support.values.Values;

/**
 * Judges each record as it comes, at the time of the clock, so none is late. What is due at 110 happens once the clock
 * is past 110, which lets a record at 110 have its say first. It goes by {@link #reached}, as no time passes when the
 * input ends.
 */
public final class AlertOperator extends ClockedOperator {
  private static final char WATCHES = 'k';
  private static final char FIRING_KEYS = 'g';
  private static final byte[] PRESENT = {1};
  /** The figures: how many alerts fire, and a hash of the durations that the timers were set by. */
  private static final int FIRING = 0;
  private static final int TIMED_BY = 1;

  private final Alert node;
  private Timers timers;

  AlertOperator(Alert node) {
    super(node, 2);
    this.node = node;
  }

  /** The alerts that fire in one task, by key. */
  public static Listing firing(TaskState state) {
    Alert node = (Alert) state.node();
    return Listing.of(true, state.figures()[FIRING], (range, visitor) -> state.scanNames(FIRING_KEYS, range, (key, rest, present) ->
        visitor.test(Listing.Entry.described(key, null, () -> {
          KeyWatch watch = KeyWatch.read(state.store().get(storeKey(WATCHES, key)));
          long resolvesAt = Math.min(watch.turnAt(node), watch.forgottenAt(node));
          return Json.object("since", watch.fired.since(), "summary", watch.summary, "record", Json.parse(watch.json),
              "isCoolingDown", !watch.isMet, "resolvesAt", resolvesAt < Alert.NEVER ? resolvesAt : null);
        }))));
  }

  @Override
  protected void onLoad(StoreHeader header) {
    timers = new Timers(store);
    long timing = List.of(node.silentForMs, node.forMs, node.cooldownMs, node.resolveAfterMs).toString().hashCode();
    if (figures[TIMED_BY] == timing) return;
    figures[TIMED_BY] = timing;
    // An edit of a duration may have made things due sooner.
    store.scan(new Binary().tag(WATCHES).toKey(), (key, stored) -> {
      keep(Binary.readName(key), KeyWatch.read(stored), clock);
      return true;
    });
  }

  @Override
  protected void onRecord(Event event, Group group) {
    moveClock(event);
    if (group.key() == null) drop(event.under(null), "no-key", NO_KEY);
    else judge(group.key(), event);
  }

  @Override
  protected void onChange(Event change, Group before, Group after) {
    moveClock(change);
    judge(change.key, Changes.after(change));
  }

  @Override
  protected void closeDue() {
    timers.fireUntil(reached - 1, (time, key) -> {
      KeyWatch watch = KeyWatch.read(store.get(storeKey(WATCHES, key)));
      watch.timerAt = Alert.NEVER;
      whenDue(time, time + 1, () -> settle(key, watch, time));
    });
  }

  @Override
  protected void report(Map<String, Object> report) {
    report.put("open", figures[FIRING]);
  }

  /** A null event is a row that was deleted. */
  private void judge(String key, Event event) {
    boolean counts = event != null && node.condition.test(event);
    byte[] stored = store.get(storeKey(WATCHES, key));
    if (stored == null && !counts) return;
    KeyWatch watch = stored == null ? new KeyWatch() : KeyWatch.read(stored);
    if (counts) {
      String summary = Values.toKey(node.summary.of(event));
      watch.summary = summary == null ? key + node.afterKey : summary;
      watch.json = event.json();
      watch.newest = Math.max(watch.newest, app.clockTimeOf(event.time));
    } else if (!node.isOverTable && event.time < watch.newest) {
      node.stale.add();
      return;
    }
    // A task that is ahead of the node's clock must not date its keys back, or they would seem silent too soon.
    long now = Math.max(reached, Math.min(recordClock, event == null ? reached : app.clockTimeOf(event.time)));
    watch.heardAt = now;
    watch.setMet(counts && !node.isOnSilence(), now);
    settle(key, watch, now);
  }

  /** Does what is due for a key by now, and keeps what is left of it. */
  private void settle(String key, KeyWatch watch, long now) {
    if (watch.silentAt(node) <= now) watch.setMet(true, now);
    if (watch.turnAt(node) <= now) turn(key, watch, now);
    boolean isForgotten = watch.forgottenAt(node) <= now;
    if (isForgotten && watch.fired != null) turn(key, watch, now);
    if (isForgotten || !node.isOnSilence() && !watch.isMet && watch.fired == null) {
      if (watch.timerAt < Alert.NEVER) timers.cancel(watch.timerAt, key);
      store.put(storeKey(WATCHES, key), null);
    } else {
      keep(key, watch, now);
    }
  }

  private void keep(String key, KeyWatch watch, long now) {
    long dueAt = Math.max(now, Math.min(watch.turnAt(node), Math.min(watch.silentAt(node), watch.forgottenAt(node))));
    if (dueAt < watch.timerAt) {
      if (watch.timerAt < Alert.NEVER) timers.cancel(watch.timerAt, key);
      watch.timerAt = dueAt;
      timers.set(dueAt, key);
    }
    store.put(storeKey(WATCHES, key), watch.toBytes());
  }

  private void turn(String key, KeyWatch watch, long now) {
    boolean fires = watch.fired == null;
    KeyWatch.Fired fired = fires ? new KeyWatch.Fired(now, node.severity, node.id, node.topology) : watch.fired;
    watch.fired = fires ? fired : null;
    store.put(storeKey(FIRING_KEYS, key), fires ? PRESENT : null);
    figures[FIRING] += fires ? 1 : -1;
    emit(Event.of(key, now, Json.object(
        "status", fires ? "firing" : "resolved", "key", key, "summary", watch.summary, "severity", fired.severity(),
        "since", IsoTime.of(fired.since()), "alert", fired.alert(), "topology", fired.topology(),
        "record", Json.parse(watch.json))));
  }

  private static Bytes storeKey(char tag, String key) {
    return new Binary().tag(tag).name(key).toKey();
  }
}

package pipeline.support.operators.join;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.runtime.TimeOrderOperator;
import pipeline.support.state.Binary;
import pipeline.support.state.StoreHeader;
import pipeline.support.state.Timers;
import pipeline.support.values.Json;

/**
 * Joins each left record to the right value that was in force at its time. With a history of 100 and the clock at 500, a
 * left record at 400 is joined and one at 399 is late.
 */
public final class AsOfJoin extends JoinNode {
  private static final byte[] DELETED = {};

  private final long historyMs;

  public AsOfJoin(App app, String name, String fingerprint, Kind kind, Duration history) {
    super(app, name, fingerprint, kind);
    this.historyMs = history.toMillis();
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Versions();
  }

  @Override
  protected boolean hasClock() {
    return true;
  }

  @Override
  protected boolean isCached() {
    return false;
  }

  /**
   * Keeps each key's values over time, deletes included. Of those at or before the horizon only the last is kept, as it is
   * still in force there. That holds for a delete too, or an older value that came late would bring the key back.
   */
  private final class Versions extends TimeOrderOperator {
    /** The earliest time that can be asked for. It never moves back, as a longer history brings no version back. */
    private static final int HORIZON = OWN_FIGURES;
    /** The highest timestamp among the left records that have been joined. */
    private static final int JOINED_UP_TO = OWN_FIGURES + 1;

    private final Lookups lookups = new Lookups(AsOfJoin.this, this);
    /** For each version, when the horizon reaches it and frees those before it. */
    private Timers expiries;

    Versions() {
      super(AsOfJoin.this, 2);
    }

    @Override
    protected void onLoad(StoreHeader header) {
      super.onLoad(header);
      expiries = new Timers(store, 'x');
    }

    @Override
    protected void onRecord(Event event, Group group) {
      String key = group.key();
      lookups.sample.saw(isLeft(event));
      if (key == null && (!isLeft(event) || kind == Kind.INNER)) {
        if (isLeft(event)) lookups.join(event, null, List.of());
        else drop(event.under(null), "no-key", NO_KEY);
        return;
      }
      if (!isLeft(event)) addVersion(event, key);
      moveClock(event);
      moveHorizon();
      if (!isLeft(event)) return;
      if (event.time >= figures[HORIZON]) {
        add(event, key);
        return;
      }
      watch.countHighest("join too old " + historyMs, clock - event.time);
      drop(event.under(key), "late", Json.object(
          "message", "The right values of its time are no longer kept.",
          "side", "left",
          "clock", (double) clock,
          "historyNeededMs", (double) (clock - event.time)));
    }

    @Override
    protected void release(Event event, String key) {
      figures[JOINED_UP_TO] = Math.max(figures[JOINED_UP_TO], event.time);
      var version = key == null ? null : store.first(prefixOf(key).toKey(), prefixOf(key).whole(event.time).toKey(), true);
      lookups.join(event, key, version == null || version.value.length == 0 ? null : version.value);
    }

    @Override
    protected void report(Map<String, Object> report) {
      super.report(report);
      report.putAll(lookups.sample.take());
    }

    private void addVersion(Event event, String key) {
      if (event.time < figures[JOINED_UP_TO]) watch.countHighest("join overtaken " + graceMs, clock - event.time + 1);
      watch.saw(false, key);
      store.put(prefixOf(key).whole(event.time).toKey(), event.isNull() ? DELETED : event.json());
      expiries.set(Math.max(event.time, figures[HORIZON]), key);
    }

    /** Versions are freed only after the records that the clock's move released have been joined. */
    private void moveHorizon() {
      figures[HORIZON] = Math.max(figures[HORIZON], clock - historyMs);
      expiries.fireUntil(figures[HORIZON], (time, key) -> {
        List<Bytes> versions = new ArrayList<>();
        store.scan(prefixOf(key).toKey(), prefixOf(key).whole(time).toKey(), true, (at, value) -> versions.add(Bytes.wrap(at.array())));
        versions.stream().skip(1).forEach(replaced -> store.put(replaced, null));
      });
    }

    private Binary prefixOf(String key) {
      return new Binary().tag('v').name(key);
    }
  }
}

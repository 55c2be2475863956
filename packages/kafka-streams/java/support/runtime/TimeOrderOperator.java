package pipeline.support.runtime;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.state.Binary;
import pipeline.support.state.Schedule;
import pipeline.support.state.StoreHeader;
import pipeline.support.state.Timers;
import pipeline.support.values.Json;

/**
 * Takes records by timestamp, then arrival. With a grace of 10, a record at 100 waits until the clock is at 110, and one
 * that comes when it is at 111 is late.
 */
public abstract class TimeOrderOperator extends ClockedOperator {
  /** The places of the figures. A subclass's own begin at {@link #OWN_FIGURES}. */
  protected static final int WAITING = 0;
  private static final int ARRIVALS = 1;
  protected static final int OWN_FIGURES = 2;

  /** The subclass's own. One that is due at a record's time fires before that record is released. */
  protected Timers timers;

  private final StatefulNode ordered;
  private Schedule waiting;

  protected TimeOrderOperator(StatefulNode node, int ownFigures) {
    super(node, OWN_FIGURES + ownFigures);
    this.ordered = node;
  }

  /** A record has its turn. */
  protected abstract void release(Event event, String group);

  /** Whether records wait until no other of their timestamp can come. All of those go to {@link #gather}, and only then have their turn. */
  protected boolean gathers() {
    return false;
  }

  protected void gather(Event event, String group) {}

  protected void onTimer(long time, String group) {}

  @Override
  protected void onLoad(StoreHeader header) {
    waiting = new Schedule(store);
    timers = new Timers(store);
  }

  @Override
  protected void onRecord(Event event, Group group) {
    if (group.key() == null) {
      drop(event.under(null), "no-key", NO_KEY);
      return;
    }
    moveClock(event);
    if (event.time >= watermark) {
      add(event, group.key());
      return;
    }
    ordered.meter.late(clock - event.time);
    drop(event.under(group.key()), "late", Json.object(
        "message", "The clock was past its turn.", "clock", (double) clock, "graceNeededMs", (double) (clock - event.time)));
  }

  /** For a node with its own rule for what is late. It releases at once a record that is due. */
  protected void add(Event event, String group) {
    if (event.time + lagMs() <= watermark) {
      whenDue(event.time, event.time, () -> release(event, group));
      return;
    }
    byte[] stored = new Binary().text(group).bytes(Wire.pack(event)).toArray();
    waiting.put(event.time, waiting.at(event.time).whole(figures[ARRIVALS]++).toKey(), stored);
    figures[WAITING]++;
  }

  @Override
  protected void closeDue() {
    Timers.Action firing = (time, group) -> whenDue(time, time, () -> onTimer(time, group));
    timers.take(watermark);
    List<Schedule.Entry> due = waiting.takeDue(watermark - lagMs());
    int gathered = 0;
    for (Schedule.Entry entry : due) {
      timers.fireTaken(entry.due(), firing);
      while (gathers() && gathered < due.size() && due.get(gathered).due() == entry.due()) unpack(due.get(gathered++), this::gather);
      figures[WAITING]--;
      unpack(entry, (event, group) -> whenDue(event.time, event.time + lagMs(), () -> release(event, group)));
    }
    timers.fireUntil(watermark, firing);
  }

  private void unpack(Schedule.Entry entry, BiConsumer<Event, String> taker) {
    ByteBuffer in = ByteBuffer.wrap(entry.value());
    String group = Binary.readText(in);
    taker.accept(Wire.unpack(Binary.readBytes(in), app.fields()), group);
  }

  /** How far the watermark must be past a record's time. */
  private long lagMs() {
    return gathers() ? 1 : 0;
  }

  @Override
  protected void report(Map<String, Object> report) {
    report.put("waiting", List.of(figures[WAITING], 0L));
  }
}

package pipeline.support;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The state of one window of one key: its bounds and its aggregates so far, never its records. */
final class Window {
  /** Windows that close together come out in this order, so a shorter window downstream finds none late. */
  static final Comparator<Window> CLOSING_ORDER =
      Comparator.<Window>comparingLong(window -> window.end)
          .thenComparingLong(window -> window.latest)
          .thenComparing(window -> window.key)
          .thenComparingLong(window -> window.start);

  final String key;
  final long start;
  final long end;
  /** The highest timestamp among its records. */
  long latest = -1;
  long count;
  /** Only a sliding window is kept after it has closed. */
  boolean closed;

  private final List<Aggregate> aggregates;
  private final Accumulator[] accumulators;

  Window(String key, long start, long end, List<Aggregate> aggregates) {
    this.key = key;
    this.start = start;
    this.end = end;
    this.aggregates = aggregates;
    this.accumulators = new Accumulator[aggregates.size()];
    for (int i = 0; i < accumulators.length; i++) accumulators[i] = aggregates.get(i).accumulator().get();
  }

  static Window read(String key, ByteBuffer in, List<Aggregate> aggregates) {
    Window window = new Window(key, in.getLong(), in.getLong(), aggregates);
    window.latest = in.getLong();
    window.count = in.getLong();
    window.closed = in.get() != 0;
    for (Accumulator accumulator : window.accumulators) accumulator.read(in);
    return window;
  }

  Binary write(Binary out) {
    out.whole(start).whole(end).whole(latest).whole(count).tag(closed ? 1 : 0);
    for (Accumulator accumulator : accumulators) accumulator.write(out);
    return out;
  }

  /** Adds a record, given as the input of each aggregate. */
  Window add(long time, Object[] inputs) {
    latest = Math.max(latest, time);
    count++;
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i] != null) accumulators[i].add(inputs[i], time);
    }
    return this;
  }

  Window addAll(Window other) {
    latest = Math.max(latest, other.latest);
    count += other.count;
    for (int i = 0; i < accumulators.length; i++) accumulators[i].merge(other.accumulators[i]);
    return this;
  }

  Map<String, Object> bounds() {
    return Json.object("windowStart", (double) start, "windowEnd", (double) end);
  }

  Map<String, Object> putResults(Map<String, Object> into) {
    for (int i = 0; i < accumulators.length; i++) into.put(aggregates.get(i).name(), accumulators[i].result());
    return into;
  }
}

package pipeline.support.operators.window;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import pipeline.support.aggregates.Member;
import pipeline.support.aggregates.Totals;
import pipeline.support.records.Group;
import pipeline.support.values.Json;

/** The state of one window of one key: its bounds and its aggregates so far, never its records. */
final class Window {
  /** Windows that close together come out in this order, so a shorter window downstream finds none late. */
  static final Comparator<Window> CLOSING_ORDER =
      Comparator.<Window>comparingLong(window -> window.end)
          .thenComparingLong(Window::timestamp)
          .thenComparing(window -> window.key)
          .thenComparingLong(window -> window.start);

  final String key;
  final long start;
  final long end;
  final Totals totals;
  /** The highest timestamp among its records. For an empty one, minus the end of the key's last window with records. */
  long latest = -1;
  long count;
  /** Only a sliding window is kept after it has closed. */
  boolean closed;
  /** Whether its last change came out as an update. */
  boolean updateSent;
  /** Whether its key is the text of its one named group, and no JSON. */
  boolean hasTextGroup;

  Window(String key, long start, long end, Totals totals) {
    this.key = key;
    this.start = start;
    this.end = end;
    this.totals = totals;
  }

  /** Adds a record, given as the input of each aggregate. */
  Window add(long time, Object[] inputs) {
    latest = Math.max(latest, time);
    count++;
    totals.add(inputs, Member.at(time));
    return this;
  }

  Window addAll(Window other) {
    latest = Math.max(latest, other.latest);
    count += other.count;
    totals.addAll(other.totals);
    return this;
  }

  /** Takes its place with other bounds. */
  Window stretched(long newStart, long newEnd) {
    Window window = new Window(key, newStart, newEnd, totals);
    window.latest = latest;
    window.count = count;
    window.hasTextGroup = hasTextGroup;
    return window;
  }

  long timestamp() {
    return Math.max(0, Math.max(latest, start));
  }

  /** The end of the key's last window with records, up to this one. */
  long filledFrom() {
    return count > 0 ? end : -latest;
  }

  /** Its bounds, and the values of its named groups. */
  Map<String, Object> describe(List<String> groupNames) {
    Map<String, Object> fields = Json.object("windowStart", (double) start, "windowEnd", (double) end);
    if (groupNames.isEmpty()) return fields;
    boolean isListedText = hasTextGroup && !key.equals("[null]") && Group.isKeyedAsList(key);
    Object group = hasTextGroup && !isListedText ? key : Json.parse(key);
    boolean isList = groupNames.size() > 1 || isListedText || !hasTextGroup && Group.isKeyedAsList(group);
    for (int i = 0; i < groupNames.size(); i++) fields.put(groupNames.get(i), isList ? ((List<?>) group).get(i) : group);
    return fields;
  }
}

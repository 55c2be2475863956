package pipeline.support.operators.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import pipeline.support.values.Json;

/**
 * What one task's script has logged, and its failures, until telemetry takes them to the inspector. When it is full, the
 * line of code with the most messages gives up its oldest, so a line that logs for every record never pushes out an error.
 */
final class ScriptLog {
  private static final int KEPT = 500;
  /** So that a report fits a Kafka record. The rest goes with the next. */
  private static final int REPORTED_LETTERS = 50_000;
  private static final List<String> LEVELS = List.of("log", "warn", "error");

  private record Place(String level, Integer line) {}

  private record Message(Place place, String text, long timestamp) {}

  /** By their numbers, which go up. */
  private final NavigableMap<Long, Message> unsent = new TreeMap<>();
  private final Map<Place, Deque<Long>> numbers = new LinkedHashMap<>();
  /** Among lines with as many messages, the mildest gives way. */
  private final Comparator<Place> byFullness =
      Comparator.comparingInt(place -> 3 * numbers.get(place).size() - LEVELS.indexOf(place.level));
  private long added;
  private boolean isTrimmed;

  void add(String level, String message, long timestamp, Integer line) {
    Place place = new Place(level, line);
    unsent.put(added, new Message(place, message, timestamp));
    numbers.computeIfAbsent(place, first -> new ArrayDeque<>()).add(added++);
    if (unsent.size() <= KEPT) return;
    takeOldest(Collections.max(numbers.keySet(), byFullness));
    isTrimmed = true;
  }

  /** Oldest first. */
  void reportTo(Map<String, Object> report) {
    List<Object> lines = new ArrayList<>();
    for (int letters = 0; letters < REPORTED_LETTERS && !unsent.isEmpty(); ) {
      Message next = takeOldest(unsent.firstEntry().getValue().place);
      letters += next.text.length();
      lines.add(Json.object("level", next.place.level, "message", next.text, "timestamp", next.timestamp, "line", next.place.line));
    }
    report.put("logs", lines);
    report.put("trimmed", isTrimmed);
  }

  private Message takeOldest(Place place) {
    Deque<Long> own = numbers.get(place);
    Message oldest = unsent.remove(own.remove());
    if (own.isEmpty()) numbers.remove(place);
    return oldest;
  }
}

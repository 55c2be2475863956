package pipeline.support.operators.source;

import java.util.List;
import pipeline.support.formats.KeyFormat;
import pipeline.support.formats.debezium.ChangeEvent;
import pipeline.support.records.Event;
import pipeline.support.values.Json;
import pipeline.support.values.Values;

/**
 * Turns a {@link Source}'s change events into edits for its {@link DebeziumRows}. An edit is an event under its row's key.
 * A truncate has no key.
 */
public final class DebeziumReader implements Source.Unwrapper {
  private static final String NO_KEY = "The row has no key. Set key to the table's primary key.";
  private static final String NO_KEY_IN_DELETE =
      "The deleted row has no key. Set key to the table's primary key, or set REPLICA IDENTITY FULL on the table.";

  private final Object assumedSchema;

  public DebeziumReader() {
    assumedSchema = null;
  }

  /** @param assumedSchema in JSON, the Kafka Connect schema of rows that come without one */
  public DebeziumReader(String assumedSchema) {
    this.assumedSchema = Json.parse(assumedSchema);
  }

  @Override
  public Reading unwrap(Source source, Reading reading, byte[] keyBytes, long previousTime) {
    Event envelope = reading.event;
    String keyText = envelope.key;
    ChangeEvent change;
    ChangeEvent.Key ownKey;
    try {
      if (keyBytes != null && source.keyFormat == KeyFormat.TEXT) keyText = source.format.keyAsJson(keyBytes, envelope.origin.headers(), source.topic());
      change = ChangeEvent.read(envelope.value(), assumedSchema);
      if (change != null && source.columns != null) change = change.withRows(keyColumns(source, change.before()), source.columns.row(change.after(), false));
      ownKey = ChangeEvent.readKey(keyText, assumedSchema);
    } catch (IllegalArgumentException e) {
      return reading.rejectDecoded(envelope, keyText, e.getMessage());
    }

    Object columns = change == null ? null : change.op().equals("delete") ? change.before() : change.after();
    Event row = reading.event = Event.of(Values.toKey(ownKey.value()), timeOf(change, source, envelope.time, previousTime), Values.coalesce(columns, keyColumns(source, ownKey.columns())));
    row.origin = envelope.origin;
    boolean setsRow = change != null && change.setsRow();
    // Any other row may lack columns, and that is no surprise.
    row.isUncounted = reading.isEarly || !setsRow;

    Object given = setsRow && source.time != null ? source.time.of(row) : null;
    if (given != null) row.time = source.times.read(given, previousTime);
    String keyBefore = change != null && change.op().equals("update") ? keyBefore(source, row, change) : null;
    if (source.key != null) row.key = row.isNull() ? null : Values.toKey(source.key.of(row));
    if (given != null && source.unlessMistimed(reading, given, envelope.time).reason != null) return reading;

    boolean isTruncate = change != null && change.op().equals("truncate");
    if (row.key == null && change != null && !isTruncate) return reading.reject("no-key", Json.object("message", setsRow ? NO_KEY : NO_KEY_IN_DELETE));
    if (change == null) {
      reading.edits = row.key == null ? List.of() : List.of(Event.of(row.key, row.time, Json.object("op", "tombstone")));
      return reading;
    }
    if (keyBefore == null || keyBefore.equals(row.key)) reading.edits = List.of(edit(change.op(), isTruncate ? null : row.key, row, change));
    else reading.edits = List.of(edit("leave", keyBefore, row, change), edit("insert", row.key, row, change));
    if (!change.hasSchema() && assumedSchema == null && !reading.isEarly) source.meter.counter("debezium untyped").add();
    return reading;
  }

  /** For a row of which only the key counts, and whose other columns may hold anything. */
  private static Object keyColumns(Source source, Object row) {
    return source.columns == null ? row : source.columns.row(row, true);
  }

  private static long timeOf(ChangeEvent change, Source source, long ownTime, long previousTime) {
    long nowMs = System.currentTimeMillis();
    // A tombstone belongs to the delete before it.
    long time = change == null ? previousTime : (long) change.timeMs();
    if (time <= 0) time = ownTime >= 0 ? ownTime : nowMs;
    // A database whose clock is wrong still has these rows.
    return source.maxAhead != null && time - nowMs > source.maxAhead.toMillis() ? nowMs : time;
  }

  private static String keyBefore(Source source, Event row, ChangeEvent change) {
    if (source.key == null || change.before() == null) return null;
    Event before = row.withValue(change.before());
    before.isUncounted = true;
    return Values.toKey(source.key.of(before));
  }

  private static Event edit(String op, String key, Event row, ChangeEvent change) {
    return Event.of(key, row.time, Json.object(
        "op", op,
        "row", op.equals("leave") ? null : change.after(),
        "unavailable", change.unavailable(),
        "table", change.table(),
        "place", List.of((double) row.origin.partition(), change.handledAtUs(), change.lsn())));
  }
}

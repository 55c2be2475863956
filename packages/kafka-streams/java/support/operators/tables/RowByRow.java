package pipeline.support.operators.tables;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.streams.kstream.ValueMapper;
import pipeline.support.records.Changes;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/**
 * Lets a node without state take a table. It is run on the row before and on the row after, and what it gives for the
 * two is compared. So a row that no longer passes is deleted. Nothing is stored.
 */
public final class RowByRow implements ValueMapper<Event, Iterable<Event>> {
  private final Function<Event, List<Event>> rowsOf;

  private RowByRow(Function<Event, List<Event>> rowsOf) {
    this.rowsOf = rowsOf;
  }

  public static RowByRow filter(Predicate<Event> passes) {
    return new RowByRow(row -> passes.test(row) ? List.of(row) : List.of());
  }

  /** A null value is no row. */
  public static RowByRow map(UnaryOperator<Event> edit) {
    return new RowByRow(row -> Stream.of(edit.apply(row)).filter(result -> !result.isNull()).toList());
  }

  /** Each row that it gives must have a key of its own. */
  public static RowByRow flatMap(Function<Event, List<Event>> rowsOf) {
    return new RowByRow(rowsOf);
  }

  /** One input of a union. Both may have a row of one key, so a result's key also names its side. */
  public static RowByRow side(String name) {
    return new RowByRow(row -> List.of(row.under(JsonText.of(Values.list(name, row.key)))));
  }

  /** Lets the inspector work out the rows behind it. */
  public RowByRow shownAs(App app, String name) {
    app.rowsBehind.put(name, rowsOf);
    return this;
  }

  @Override
  public Iterable<Event> apply(Event change) {
    Map<String, Event> earlier = new LinkedHashMap<>();
    if (change.before != null) rowsOf.apply(change.before).forEach(row -> earlier.put(row.key, row));
    List<Event> changes = new ArrayList<>();
    for (Event row : change.isNull() ? List.<Event>of() : rowsOf.apply(change)) {
      Event before = earlier.remove(row.key);
      if (!Changes.isSameRow(before, row)) changes.add(Changes.of(row.key, change.time, before, row));
    }
    earlier.forEach((key, before) -> changes.add(Changes.of(key, change.time, before, null)));
    return changes;
  }
}

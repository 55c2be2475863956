package pipeline.support.inspection;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;
import pipeline.support.runtime.Listing;
import pipeline.support.values.Values;

/** The table behind a {@link RowByRow}, which is worked out from the table in front. */
final class DerivedRows implements Listing {
  private final Listing input;
  private final Function<Event, List<Event>> rowsOf;
  /** Otherwise it is a flatten or a union, whose keys are lists that have the row's key at {@link #keyAt}. */
  private final boolean keepsKeys;
  private final double keyAt;

  DerivedRows(Listing input, App app, Question step) {
    this.input = input;
    this.rowsOf = app.rowsBehind.get(step.text("name"));
    this.keepsKeys = step.flag("keepsKeys");
    this.keyAt = step.flag("namesSide") ? 1 : 0;
    if (rowsOf == null) throw new IllegalArgumentException("It runs a version that has no node " + step.text("name") + ".");
  }

  @Override
  public Traits traits() {
    return new Traits(keepsKeys && input.traits().isOrdered(), null);
  }

  @Override
  public void scan(Range range, Predicate<Entry> visitor) {
    input.scan(keepsKeys ? range : new Range(rowKeyIn(range.key()), null, false), entry -> {
      if (entry.value() == null) return visitor.test(entry);
      Event row = entry.value().get().asRow(entry.key(), 0);
      row.isUncounted = true;
      List<Event> results = rowsOf.apply(row);
      if (results.isEmpty()) return visitor.test(Entry.of(entry.key(), null));
      return results.stream().allMatch(result -> visitor.test(Entry.of(result.key, result)));
    });
  }

  private String rowKeyIn(String key) {
    return key != null && Values.member(Listing.partsOf(key), keyAt) instanceof String rowKey ? rowKey : key;
  }
}

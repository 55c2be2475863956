package pipeline.support.operators.tables;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.records.Event;
import pipeline.support.records.Expression;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.values.JsonText;

/** Keeps the first few of each group in some order, each under the key {@code [group, place]}. */
public final class Top extends GroupNode {
  record Order(Expression by, boolean descending, boolean nullsFirst) {}

  final int places;
  final List<Order> orders = new ArrayList<>();
  boolean keepsTies;
  String rankAs;
  boolean ignoreCase;

  private Expression grouping = event -> "all";

  public Top(App app, String name, String fingerprint, int places) {
    super(app, name, fingerprint);
    this.places = places;
  }

  /** Each settles the ties of those before it. Among equals the earlier event goes first, or the row with the lower key. */
  public Top lowest(Expression by) {
    orders.add(new Order(by, false, false));
    return this;
  }

  public Top highest(Expression by) {
    orders.add(new Order(by, true, false));
    return this;
  }

  /** In the order that was added last, null goes in front of all else. */
  public Top nullsFirst() {
    Order last = orders.remove(orders.size() - 1);
    orders.add(new Order(last.by, last.descending, true));
    return this;
  }

  /** Those that equal the last one stay too. */
  public Top withTies() {
    keepsTies = true;
    return this;
  }

  /** The field that gets the place. With ties, equals share the lowest. */
  public Top rankAs(String field) {
    rankAs = field;
    return this;
  }

  public Top ignoringCase() {
    ignoreCase = true;
    return this;
  }

  /** Without this, there is one group for all. */
  @Override
  public Top groupBy(Expression expression) {
    grouping = expression;
    return this;
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Rankings(this);
  }

  /** Its key is JSON, as it stands in the keys of the results. */
  @Override
  protected Group groupOf(Event event) {
    Object group = event.isNull() ? null : grouping.of(event);
    return Group.of(group == null ? null : JsonText.canonical(group));
  }

  @Override
  protected boolean isCached() {
    return false;
  }
}

package pipeline.support.operators.join;

import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;

/**
 * SQL's join of the present rows. The DSL's foreign-key join has no outer kind, no condition and no key on the right, and
 * gives a result for each side where one step changes both.
 */
public final class TwoTableJoin extends JoinNode {
  boolean takesRightEvents;

  public TwoTableJoin(App app, String name, String fingerprint, Kind kind) {
    super(app, name, fingerprint, kind);
  }

  /** The right side is events, of which the last of each key is a row. */
  public TwoTableJoin withRightEvents() {
    takesRightEvents = true;
    return this;
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new TwoTables(this);
  }

  @Override
  protected boolean isChange(Event event) {
    return isLeft(event) || !takesRightEvents;
  }

  /** Whether a result's key is the list of both rows' keys. Otherwise it is the left one's, or the one that both share. */
  boolean keysByBoth() {
    return hasKey(false) && !filtersLeft() || kind == Kind.OUTER && (hasKey(true) || condition != null);
  }
}

package pipeline.support.operators.join;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.runtime.StatefulOperator;
import pipeline.support.state.StoreHeader;

/**
 * Joins each left event to every row of the right table that has its key. Changes come only once a step's events have
 * travelled, so an event meets the table as it was before the step. One that comes while tables settle waits for them.
 */
public final class RowsJoin extends JoinNode {
  private static final int ROWS = 0;

  public RowsJoin(App app, String name, String fingerprint, Kind kind) {
    super(app, name, fingerprint, kind);
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Table();
  }

  @Override
  protected boolean isChange(Event event) {
    return !isLeft(event);
  }

  private final class Table extends StatefulOperator {
    private final Lookups lookups = new Lookups(RowsJoin.this, this);
    private final Deque<Runnable> held = new ArrayDeque<>();
    private SideRows rows;

    Table() {
      super(RowsJoin.this, 1);
    }

    @Override
    protected void onLoad(StoreHeader header) {
      rows = new SideRows(store, false, !hasKey(false));
      held.clear();
    }

    @Override
    protected void onRecord(Event event, Group group) {
      lookups.sample.saw(true);
      Runnable lookUp = () -> lookups.join(event, group.key(), rows.under(group.key()).stream().map(SideRows.Row::json).toList());
      if (!task.isSettling()) {
        lookUp.run();
        return;
      }
      held.add(lookUp);
      unsettle();
    }

    @Override
    protected void onChange(Event change, Group before, Group after) {
      lookups.sample.saw(false);
      String from = before == null ? null : before.key();
      String to = after == null ? null : after.key();
      if (from != null && !from.equals(to)) rows.remove(from, change.key);
      figures[ROWS] += (to == null ? 0 : 1) - (from == null ? 0 : 1);
      if (after != null && to == null && !filtersLeft()) drop(change, "no-key", NO_KEY);
      if (to == null) return;
      watch.saw(false, to);
      rows.put(to, new SideRows.Row(change.key, change.json(), 0));
    }

    @Override
    protected void settle() {
      while (!held.isEmpty()) held.poll().run();
    }

    @Override
    protected void report(Map<String, Object> report) {
      report.putAll(lookups.sample.take());
      report.put("tableSize", figures[ROWS]);
    }
  }
}

package pipeline.support.operators.tables;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.aggregates.Aggregate;
import pipeline.support.aggregates.Aggregates;
import pipeline.support.aggregates.Member;
import pipeline.support.aggregates.Totals;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.runtime.KeyedRows;
import pipeline.support.state.Binary;
import pipeline.support.state.StoreHeader;

/** Keeps a row of aggregates for each group. A group with no members is deleted. */
public final class Aggregation extends GroupNode {
  private static final Group ALL = Group.named(List.of());

  private final List<Aggregate> all;
  private boolean keepsEmpty;

  public Aggregation(App app, String name, String fingerprint, Aggregate... aggregates) {
    super(app, name, fingerprint);
    all = List.of(aggregates);
  }

  /** The one group of all has its row from the start, and keeps it when its last member goes. */
  public Aggregation keepEmpty() {
    keepsEmpty = true;
    return this;
  }

  @Override
  public boolean hasRowAtStart() {
    return keepsEmpty;
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Groups();
  }

  @Override
  protected boolean isCached() {
    return all.stream().noneMatch(aggregate -> aggregate.seeks(isOverTable));
  }

  private static final class State {
    Bytes storeKey;
    boolean isStored;
    /** Its events so far, or its present rows. */
    long members;
    /** The node's clock when it last got an event. */
    long touchedAt = Expiry.NEVER;
    List<?> fields;
    Totals totals;
    /** Its row as the step found it. */
    Event before;
    long changedAt;
  }

  private final class Groups extends TableOperator implements KeyedRows {
    private Aggregates aggregates;
    private Map<String, State> touched;

    Groups() {
      super(Aggregation.this, forgetAfter);
    }

    @Override
    protected void onLoad(StoreHeader header) {
      super.onLoad(header);
      aggregates = new Aggregates(all, isOverTable, store, () -> ++figures[SERIALS]);
      touched = new LinkedHashMap<>();
    }

    @Override
    protected void onRecord(Event event, Group group) {
      if (group.key() == null) {
        drop(event, "no-key", NO_KEY);
        return;
      }
      moveClock(event);
      State state = open(group);
      expiry.touch(group.key(), clock, state.touchedAt);
      state.touchedAt = clock;
      state.members++;
      state.totals.add(aggregates.inputsOf(event), Member.at(event.time));
    }

    @Override
    protected void onChange(Event change, Group before, Group after) {
      if (before != null && before.key() != null) {
        State state = open(before);
        state.members--;
        state.totals.remove(aggregates.inputsOf(change.before), Member.row(change.key));
      }
      if (after != null && after.key() == null) drop(change, "no-key", NO_KEY);
      if (after == null || after.key() == null) return;
      State state = open(after);
      if (state.members++ == 0) state.fields = after.fields();
      state.totals.add(aggregates.inputsOf(change), Member.row(change.key));
    }

    /** Gives the group of all its row, on the task that its records will go to. */
    @Override
    protected void onTick(long nowMs) {
      super.onTick(nowMs);
      if (!keepsEmpty || figures[ROWS] > 0 || !touched.isEmpty()) return;
      int tasks = app.graph().tasksOf(name);
      if (Utils.toPositive(Utils.murmur2(ALL.key().getBytes(StandardCharsets.UTF_8))) % tasks != task.partition) return;
      task.step(position(), 0, () -> {
        open(ALL);
        unsettle();
      });
    }

    @Override
    protected void settle() {
      Map<String, State> states = touched;
      touched = new LinkedHashMap<>();
      states.forEach((key, state) -> {
        Event after = state.members > 0 || keepsEmpty ? rowOf(key, state) : null;
        if (after == null) state.totals.release();
        store.put(state.storeKey, after == null ? null : write(state));
        figures[ROWS] += (after == null ? 0 : 1) - (state.before == null ? 0 : 1);
        emitChange(key, state.changedAt, state.before, after);
      });
      expiry.expireDue(clock, key -> read(key).touchedAt, key -> forget(read(key)));
    }

    private State open(Group group) {
      State state = touched.get(group.key());
      if (state == null) state = load(group);
      state.changedAt = Math.max(state.changedAt, task.time());
      return state;
    }

    private State load(Group group) {
      State state = read(group.key());
      if (state.members > 0 && expiry.isOver(state.touchedAt, clock)) {
        forget(state);
        state = read(group.key());
      }
      if (state.isStored) state.before = rowOf(group.key(), state);
      else state.fields = group.fields();
      touched.put(group.key(), state);
      unsettle(touched.size());
      return state;
    }

    private void forget(State state) {
      state.totals.release();
      store.put(state.storeKey, null);
      figures[ROWS]--;
      forgotten.add();
    }

    @Override
    public Event rowOf(String key, byte[] stored) {
      return rowOf(key, read(new State(), stored));
    }

    private Event rowOf(String key, State state) {
      Map<String, Object> value = new LinkedHashMap<>();
      for (int i = 0; i < groupNames.size(); i++) value.put(groupNames.get(i), state.fields.get(i));
      return Event.of(key, task.time(), state.totals.putResults(value));
    }

    private byte[] write(State state) {
      Binary out = new Binary(128).whole(state.members).whole(state.touchedAt).value(groupNames.isEmpty() ? null : state.fields);
      return state.totals.write(out).toArray();
    }

    /** A group that isn't there has no members. */
    private State read(String key) {
      State state = new State();
      state.storeKey = new Binary().tag('k').name(key).toKey();
      return read(state, store.get(state.storeKey));
    }

    private State read(State state, byte[] stored) {
      if (stored == null) {
        state.totals = aggregates.empty();
        return state;
      }
      ByteBuffer in = ByteBuffer.wrap(stored);
      state.isStored = true;
      state.members = in.getLong();
      state.touchedAt = in.getLong();
      state.fields = (List<?>) Binary.readValue(in);
      state.totals = aggregates.read(in);
      return state;
    }
  }
}

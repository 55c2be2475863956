package pipeline.support.operators.tables;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import pipeline.support.expressions.Edit;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.state.Binary;
import pipeline.support.state.Ranks;
import pipeline.support.state.StoreHeader;

/**
 * One task's share of a {@link Top}. The candidates lie in the store in their order. Of a table they are all its rows, as
 * any may move up. Of events they are only the top.
 */
final class Rankings extends TableOperator {
  /** @param order the start of its key in the store, which equals have alike */
  record Place(Bytes storeKey, Bytes order, byte[] json, int rank) {}

  /** Where a group's top ends, which tells with no scan that most changes leave it alone. */
  private static final class State {
    int shown;
    byte[] last;
    byte[] lastOrder;
    long touchedAt = Expiry.NEVER;
    /** The places as the step found them. Null as long as it has done nothing that can change them. */
    List<Place> before;
    long changedAt;
  }

  private final Top top;
  private Map<String, State> touched;

  Rankings(Top top) {
    super(top, top.forgetAfter);
    this.top = top;
  }

  @Override
  protected void onLoad(StoreHeader header) {
    super.onLoad(header);
    touched = new LinkedHashMap<>();
  }

  @Override
  protected void onRecord(Event event, Group group) {
    if (group.key() == null) {
      if (event.isNull()) drop(event, "failed", Map.of("message", "A null value can't be a row."));
      else drop(event, "no-key", NO_KEY);
      return;
    }
    moveClock(event);
    State state = open(group.key());
    expiry.touch(group.key(), clock, state.touchedAt);
    state.touchedAt = clock;
    Binary order = orderOf(group.key(), event);
    put(group.key(), order.toArray(), order.whole(figures[SERIALS]++).toKey(), event);
  }

  @Override
  protected void onChange(Event change, Group before, Group after) {
    if (before != null && before.key() != null) {
      Binary order = orderOf(before.key(), change.before);
      put(before.key(), order.toArray(), order.name(change.key).toKey(), null);
    }
    if (after != null && after.key() == null) drop(change, "no-key", NO_KEY);
    if (after == null || after.key() == null) return;
    Binary order = orderOf(after.key(), change);
    put(after.key(), order.toArray(), order.name(change.key).toKey(), change);
  }

  @Override
  protected void settle() {
    Map<String, State> states = touched;
    touched = new LinkedHashMap<>();
    states.forEach((group, state) -> {
      if (state.before != null) rerank(group, state);
      if (state.before == null && top.forgetAfter == null) return;
      byte[] stored = new Binary().size(state.shown).bytes(state.last).bytes(state.lastOrder).whole(state.touchedAt).toArray();
      store.put(stateKey(group), state.shown == 0 ? null : stored);
    });
    expiry.expireDue(clock, group -> read(group).touchedAt, this::forget);
  }

  /** Adds a candidate, or with null removes it. */
  private void put(String group, byte[] order, Bytes storeKey, Event row) {
    State state = open(group);
    boolean canShow = state.shown < top.places || Arrays.compareUnsigned(storeKey.get(), state.last) <= 0
        || top.keepsTies && Arrays.equals(order, state.lastOrder);
    if (canShow) state.changedAt = Math.max(state.changedAt, task.time());
    if (canShow && state.before == null) state.before = placesOf(group);
    if (canShow || top.isOverTable) store.put(storeKey, row == null ? null : new Binary().size(order.length).bytes(row.json()).text(row.key).toArray());
  }

  private void rerank(String group, State state) {
    List<Place> before = state.before;
    List<Place> after = placesOf(group);
    for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
      Place was = i < before.size() ? before.get(i) : null;
      Place is = i < after.size() ? after.get(i) : null;
      if (was != null && is != null && was.rank == is.rank && Arrays.equals(was.json, is.json)) continue;
      String key = "[" + group + "," + (i + 1) + "]";
      emitChange(key, state.changedAt, rowOf(key, was), rowOf(key, is));
    }
    figures[ROWS] += after.size() - before.size();
    state.shown = after.size();
    if (after.isEmpty()) return;
    Place last = after.get(after.size() - 1);
    state.last = last.storeKey.get();
    state.lastOrder = last.order.get();
    if (top.isOverTable) return;
    store.scan(candidatesOf(group).toKey(), last.storeKey, false, (key, value) -> {
      if (!Arrays.equals(key.array(), state.last)) store.put(Bytes.wrap(key.array()), null);
      return true;
    });
  }

  List<Place> placesOf(String group) {
    List<Place> places = new ArrayList<>();
    store.scan(candidatesOf(group).toKey(), (key, value) -> {
      ByteBuffer in = ByteBuffer.wrap(value);
      Bytes order = Bytes.wrap(Arrays.copyOf(key.array(), in.getInt()));
      Place previous = places.isEmpty() ? null : places.get(places.size() - 1);
      int rank = top.keepsTies && previous != null && previous.order.equals(order) ? previous.rank : places.size() + 1;
      return rank <= top.places && places.add(new Place(Bytes.wrap(key.array()), order, Binary.readBytes(in), rank));
    });
    return places;
  }

  Event rowOf(String key, Place place) {
    if (place == null) return null;
    Event row = Event.ofJson(key, task.time(), place.json, app.fields());
    if (top.rankAs == null) return row;
    Edit edit = Edit.of(row);
    return (top.ignoreCase ? edit.ignoringCase() : edit).set(top.rankAs, (double) place.rank).done();
  }

  private State open(String group) {
    State state = touched.get(group);
    if (state != null) return state;
    state = read(group);
    if (state.shown > 0 && expiry.isOver(state.touchedAt, clock)) {
      forget(group);
      state = new State();
    }
    touched.put(group, state);
    unsettle(touched.size());
    return state;
  }

  private void forget(String group) {
    figures[ROWS] -= read(group).shown;
    store.deleteAll(candidatesOf(group).toKey());
    store.put(stateKey(group), null);
    top.forgotten.add();
  }

  private State read(String group) {
    State state = new State();
    byte[] stored = store.get(stateKey(group));
    if (stored == null) return state;
    ByteBuffer in = ByteBuffer.wrap(stored);
    state.shown = in.getInt();
    state.last = Binary.readBytes(in);
    state.lastOrder = Binary.readBytes(in);
    state.touchedAt = in.getLong();
    return state;
  }

  Binary orderOf(String group, Event row) {
    Binary key = candidatesOf(group);
    for (Top.Order order : top.orders) {
      Object value = order.by().of(row);
      if (value == null && order.nullsFirst()) key.tag(Ranks.FIRST);
      else Ranks.write(key, value, order.descending());
    }
    return key;
  }

  static Binary candidatesOf(String group) {
    return new Binary().tag('r').name(group);
  }

  private static Bytes stateKey(String group) {
    return new Binary().tag('g').name(group).toKey();
  }
}

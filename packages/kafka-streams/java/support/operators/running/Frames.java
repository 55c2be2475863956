package pipeline.support.operators.running;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import pipeline.support.aggregates.Aggregates;
import pipeline.support.aggregates.Member;
import pipeline.support.aggregates.Totals;
import pipeline.support.expressions.Edit;
import pipeline.support.records.Event;
import pipeline.support.runtime.TimeOrderOperator;
import pipeline.support.state.Binary;
import pipeline.support.state.StoreHeader;

/** One task's share of a {@link Running}. */
final class Frames extends TimeOrderOperator {
  private static final int GROUPS = OWN_FIGURES;
  private static final int SERIALS = OWN_FIGURES + 1;

  /** A group's recent records have the serials from {@code first} up to, but without, {@code next}. */
  private static final class Frame {
    String group;
    long first;
    long next;
    long newestTime;
    Totals totals;
    /** By slot: the first serial that the aggregate has seen, which is above 0 if an edit added it. */
    long[] since;
  }

  private final Running node;
  private Aggregates aggregates;

  Frames(Running node) {
    super(node, 2);
    this.node = node;
  }

  @Override
  protected void onLoad(StoreHeader header) {
    super.onLoad(header);
    aggregates = new Aggregates(node.aggregates, node.slides(), store, () -> ++figures[SERIALS]);
  }

  @Override
  protected boolean gathers() {
    return node.includesPeers;
  }

  @Override
  protected void gather(Event event, String group) {
    Frame frame = frameFor(event, group);
    add(frame, event);
    write(frame);
  }

  @Override
  protected void release(Event event, String group) {
    Map<String, Object> results = node.includesPeers ? resultsOf(read(group)) : enter(event, group);
    Edit edit = Edit.of(event.under(group)).evenTombstones();
    if (node.ignoreCase) edit.ignoringCase();
    results.forEach(edit::set);
    emit(edit.asObject().done());
  }

  /** The group's frame, less what is too old for this record. */
  private Frame frameFor(Event event, String group) {
    Frame frame = read(group);
    if (frame.next == 0) figures[GROUPS]++;
    if (node.size != null) {
      // A timer frees the frame if no record comes to do that.
      if (frame.next == 0) timers.set(event.time + node.size.toMillis() + 1, group);
      while (removeBefore(frame, event.time - node.size.toMillis())) {}
    }
    return frame;
  }

  /** Adds a record to its frame, and gives its results. */
  private Map<String, Object> enter(Event event, String group) {
    Frame frame = frameFor(event, group);
    Map<String, Object> results = node.includesCurrent ? null : resultsOf(frame);
    add(frame, event);
    if (frame.next - frame.first > node.rows) removeBefore(frame, Long.MAX_VALUE);
    if (results == null) results = resultsOf(frame);
    write(frame);
    return results;
  }

  /** With a size of 10, a record at 100 is in the frame of one at 110, and of none from 111 on. */
  @Override
  protected void onTimer(long time, String group) {
    Frame frame = read(group);
    long overAt = frame.newestTime + node.size.toMillis() + 1;
    if (overAt > time) {
      timers.set(overAt, group);
      return;
    }
    for (long serial = frame.first; serial < frame.next; serial++) store.put(memberKey(frame, serial), null);
    frame.totals.release();
    store.put(frameKey(group), null);
    figures[GROUPS]--;
  }

  private void add(Frame frame, Event event) {
    Object[] inputs = aggregates.inputsOf(event);
    long serial = frame.next++;
    frame.newestTime = event.time;
    frame.totals.add(inputs, new Member(event.time, serial, null));
    if (!node.slides()) return;
    Binary member = new Binary().whole(event.time);
    for (int slot = 0; slot < inputs.length; slot++) member.size(aggregates.idOf(slot)).value(inputs[slot]);
    store.put(memberKey(frame, serial), member.toArray());
  }

  /** Takes out the oldest record if its timestamp is below a time, and says whether it did. */
  private boolean removeBefore(Frame frame, long time) {
    if (frame.first == frame.next) return false;
    Bytes key = memberKey(frame, frame.first);
    ByteBuffer in = ByteBuffer.wrap(store.get(key));
    Member member = new Member(in.getLong(), frame.first, null);
    if (member.time() >= time) return false;
    Object[] inputs = new Object[aggregates.slotCount()];
    while (in.hasRemaining()) {
      int slot = aggregates.slotOf(in.getInt());
      Object input = Binary.readValue(in);
      if (slot >= 0 && frame.since[slot] <= frame.first) inputs[slot] = input;
    }
    frame.totals.remove(inputs, member);
    store.put(key, null);
    frame.first++;
    return true;
  }

  /** Null for an aggregate that hasn't seen all of the frame. */
  private Map<String, Object> resultsOf(Frame frame) {
    return frame.totals.putResults(new LinkedHashMap<>(), slot -> frame.since[slot] <= frame.first);
  }

  private void write(Frame frame) {
    Binary out = frame.totals.write(new Binary(128).whole(frame.first).whole(frame.next).whole(frame.newestTime));
    for (int slot = 0; slot < frame.since.length; slot++) {
      if (frame.since[slot] > frame.first) out.size(aggregates.idOf(slot)).whole(frame.since[slot]);
    }
    store.put(frameKey(frame.group), out.toArray());
  }

  /** A new group's frame is empty. */
  private Frame read(String group) {
    Frame frame = new Frame();
    frame.group = group;
    frame.since = new long[aggregates.slotCount()];
    byte[] stored = store.get(frameKey(group));
    if (stored == null) {
      frame.totals = aggregates.empty();
      return frame;
    }
    ByteBuffer in = ByteBuffer.wrap(stored);
    frame.first = in.getLong();
    frame.next = in.getLong();
    frame.newestTime = in.getLong();
    frame.totals = aggregates.read(in);
    while (in.hasRemaining()) {
      int slot = aggregates.slotOf(in.getInt());
      long since = in.getLong();
      if (slot >= 0) frame.since[slot] = since;
    }
    for (int slot = 0; slot < frame.since.length; slot++) if (frame.totals.startIfUnknown(slot)) frame.since[slot] = frame.next;
    return frame;
  }

  private static Bytes frameKey(String group) {
    return new Binary().tag('g').name(group).toKey();
  }

  private static Bytes memberKey(Frame frame, long serial) {
    return new Binary().tag('r').name(frame.group).whole(serial).toKey();
  }
}

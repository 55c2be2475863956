package pipeline.support;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;

/** One task's share of a {@link StreamJoin}. */
final class StreamJoinProcessor extends ClockedProcessor {
  private static final int ARRIVALS = 0;
  private static final int SIDE_CLOCK = 1;
  private static final int WAITING = 3;

  /** A record in a store. {@code arrival} tells it apart from others with its key and time. */
  private record Held(boolean isLeft, String key, long time, long arrival, byte[] json) {}

  private final StreamJoin node;
  private final JoinSample sample;
  private WindowStore<Bytes, byte[]> lefts;
  private WindowStore<Bytes, byte[]> rights;
  private int generation;

  StreamJoinProcessor(StreamJoin node) {
    super(node, node.graceMs, node.closeAfterIdle, 5);
    this.node = node;
    this.sample = new JoinSample(node.app);
  }

  @Override
  void onLoad(int storeGeneration) {
    generation = storeGeneration;
    lefts = context.getStateStore(node.sideName(true));
    rights = context.getStateStore(node.sideName(false));
  }

  @Override
  void onRecord(Event event) {
    boolean isLeft = event.port == Event.Port.LEFT;
    advance(event.time);
    sample.saw(isLeft);
    Held record = new Held(isLeft, event.key, event.time, figures[ARRIVALS]++, event.json());
    if (event.key == null) {
      if (node.keeps(isLeft)) unmatched(record);
      else node.drop(context, event, "no-key", Node.NO_KEY);
      return;
    }
    Bytes storeKey = storeKey(event.key);
    List<Held> partners = partnersOf(record, storeKey);
    for (Held partner : partners) {
      stopWaiting(partner);
      byte[] left = isLeft ? record.json : partner.json;
      byte[] right = isLeft ? partner.json : record.json;
      node.emit(context, JoinNode.pair(event.key, Math.max(record.time, partner.time), left, right));
    }
    if (!partners.isEmpty()) sample.matched(isLeft, partners.size());
    // Of a side that isn't kept, only telemetry needs to know who found no partner.
    else if (node.keeps(isLeft) || node.app.observed()) startWaiting(record);
    remember(record, storeKey);
  }

  @Override
  void closeDue() {
    List<Schedule.Entry> due = schedule.takeDue(watermark);
    if (due.isEmpty()) return;
    List<Held> expired = new ArrayList<>();
    for (Schedule.Entry entry : due) {
      ByteBuffer in = ByteBuffer.wrap(entry.value());
      boolean isLeft = in.get() != 0;
      expired.add(new Held(isLeft, Binary.readText(in), in.getLong(), entry.id().getLong(), Binary.readBytes(in)));
      figures[WAITING + side(isLeft)]--;
    }
    expired.sort(Comparator.comparingLong(Held::time).thenComparingLong(Held::arrival));
    expired.forEach(this::unmatched);
  }

  @Override
  Map<String, Object> report() {
    Map<String, Object> report = sample.take();
    report.put("waiting", List.of(figures[WAITING], figures[WAITING + 1]));
    return report;
  }

  private List<Held> partnersOf(Held record, Bytes storeKey) {
    boolean other = !record.isLeft;
    long from = Math.max(record.time - reach(other), oldestRemembered(other));
    long to = record.time + reach(record.isLeft);
    List<Held> partners = new ArrayList<>();
    if (from > to) return partners;
    try (WindowStoreIterator<byte[]> found = (other ? lefts : rights).fetch(storeKey, Math.max(0, from), to)) {
      found.forEachRemaining(entry -> {
        for (ByteBuffer in = ByteBuffer.wrap(entry.value); in.hasRemaining(); ) {
          partners.add(new Held(other, record.key, entry.key, in.getLong(), Binary.readBytes(in)));
        }
      });
    }
    return partners;
  }

  /** Records with one key and time share an entry. The store's own numbering of duplicates restarts at 0. */
  private void remember(Held record, Bytes storeKey) {
    int sideClock = SIDE_CLOCK + side(record.isLeft);
    boolean isLatest = record.time > figures[sideClock];
    if (isLatest) figures[sideClock] = record.time;
    if (record.time < oldestRemembered(record.isLeft)) return;
    WindowStore<Bytes, byte[]> own = record.isLeft ? lefts : rights;
    byte[] entry = new Binary().whole(record.arrival).bytes(record.json).toArray();
    byte[] earlier = isLatest ? null : own.fetch(storeKey, record.time);
    if (earlier != null) entry = ByteBuffer.allocate(earlier.length + entry.length).put(earlier).put(entry).array();
    own.put(storeKey, entry, record.time);
  }

  /** By its own side's clock, but never while it still waits: so a bound of 0 does match. */
  private long oldestRemembered(boolean isLeft) {
    return Math.min(figures[SIDE_CLOCK + side(isLeft)] - node.memoryMs() + 1, watermark - reach(isLeft));
  }

  private void startWaiting(Held record) {
    long due = dueAt(record);
    if (watermark >= due) {
      unmatched(record);
      return;
    }
    Binary value = new Binary().tag(record.isLeft ? 1 : 0).text(record.key).whole(record.time).bytes(record.json);
    schedule.put(due, Schedule.at(due).whole(record.arrival).toKey(), value.toArray());
    figures[WAITING + side(record.isLeft)]++;
  }

  private void stopWaiting(Held record) {
    if (figures[WAITING + side(record.isLeft)] == 0) return;
    Bytes key = Schedule.at(dueAt(record)).whole(record.arrival).toKey();
    if (store.get(key) == null) return;
    store.put(key, null);
    figures[WAITING + side(record.isLeft)]--;
    sample.matched(record.isLeft, 0);
  }

  private void unmatched(Held record) {
    sample.unmatched(record.isLeft, Event.ofJson(record.key, record.time, record.json, Set.of()), () -> nearestTo(record));
    if (!node.keeps(record.isLeft)) return;
    byte[] left = record.isLeft ? record.json : null;
    node.emit(context, JoinNode.pair(record.key, record.time, left, record.isLeft ? null : record.json));
  }

  /** The other side's closest record of this key that is still remembered, and how far outside the bounds it lies. */
  private Object nearestTo(Held record) {
    if (record.key == null) return null;
    Object nearest = null;
    long least = Long.MAX_VALUE;
    long until = figures[SIDE_CLOCK + side(!record.isLeft)];
    try (WindowStoreIterator<byte[]> found = (record.isLeft ? rights : lefts).fetch(storeKey(record.key), 0, until)) {
      while (found.hasNext()) {
        long time = found.next().key;
        long missedByMs = Math.max(record.time - reach(!record.isLeft) - time, time - record.time - reach(record.isLeft));
        if (missedByMs >= least) break;
        least = missedByMs;
        nearest = Json.object("timestamp", time, "missedByMs", Math.max(0, missedByMs));
      }
    }
    return nearest;
  }

  /** The generation is part of it, as a window store can't be emptied when the join's settings change. */
  private Bytes storeKey(String key) {
    return new Binary().size(generation).text(key).toKey();
  }

  private long dueAt(Held record) {
    return record.time + reach(record.isLeft) + 1;
  }

  private long reach(boolean isLeft) {
    return isLeft ? node.afterMs : node.beforeMs;
  }

  private static int side(boolean isLeft) {
    return isLeft ? 0 : 1;
  }
}

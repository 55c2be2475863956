package pipeline.support;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The records that one side of a stream join remembers. They are numbered as they arrive, and each points to the one
 * before it of its key, so neither finding nor forgetting them needs a scan. A window store won't do: it expires
 * records by a clock of its own, which doesn't go back when a transaction is aborted.
 */
final class JoinSide {
  static final int FIGURES = 3;

  /** A remembered record. {@code arrival} tells it apart from others with its key and time. */
  record Held(boolean isLeft, String key, long time, long arrival, byte[] json) {}

  /** Points to a record, and gives the highest time of that one and all before it of its key. */
  private record Link(long number, long highest) {
    static final Link NONE = new Link(-1, -1);

    static Link read(ByteBuffer in) {
      return new Link(in.getLong(), in.getLong());
    }

    Binary write() {
      return new Binary().whole(number).whole(highest);
    }
  }

  private static final Comparator<Held> BY_TIME = Comparator.comparingLong(Held::time).thenComparingLong(Held::arrival);
  /** More than one, to catch up, and few, so that a jump of the clock makes no transaction long. */
  private static final int FORGET_AT_ONCE = 16;

  private final KeyValueStore<Bytes, byte[]> store;
  private final boolean isLeft;
  private final long[] figures;
  /** Places in {@link #figures}: the side's highest time, its oldest record's number, and the next number. */
  private final int clock;
  private final int oldest;
  private final int next;
  /** The oldest record's time, once it has been looked up. */
  private long oldestTime = Long.MIN_VALUE;

  JoinSide(KeyValueStore<Bytes, byte[]> store, boolean isLeft, long[] figures, int firstFigure) {
    this.store = store;
    this.isLeft = isLeft;
    this.figures = figures;
    clock = firstFigure;
    oldest = firstFigure + 1;
    next = firstFigure + 2;
  }

  long clock() {
    return figures[clock];
  }

  void add(Held record) {
    Bytes headKey = headKey(record.key);
    Link earlier = head(headKey);
    Link link = new Link(figures[next]++, Math.max(earlier.highest, record.time));
    Binary entry = earlier.write().whole(record.time).whole(record.arrival).bytes(record.json).text(record.key);
    store.put(recordKey(link.number), entry.toArray());
    store.put(headKey, link.write().toArray());
    figures[clock] = Math.max(figures[clock], record.time);
  }

  /** A key's records within these times, both included, by time and then by arrival. */
  List<Held> between(String key, long from, long to) {
    List<Held> found = new ArrayList<>();
    for (Link link = head(headKey(key)); link.number >= figures[oldest] && link.highest >= from; ) {
      ByteBuffer in = ByteBuffer.wrap(store.get(recordKey(link.number)));
      link = Link.read(in);
      long time = in.getLong();
      if (time >= from && time <= to) found.add(new Held(isLeft, key, time, in.getLong(), Binary.readBytes(in)));
    }
    found.sort(BY_TIME);
    return found;
  }

  /** Frees records in the order of their arrival, so some that are older than this may stay a while. */
  void forgetBefore(long time) {
    for (int left = FORGET_AT_ONCE; left > 0 && oldestTime < time && figures[oldest] < figures[next]; left--) {
      Bytes recordKey = recordKey(figures[oldest]);
      ByteBuffer in = ByteBuffer.wrap(store.get(recordKey));
      Link.read(in);
      oldestTime = in.getLong();
      if (oldestTime >= time) return;
      in.getLong();
      Binary.readBytes(in);
      Bytes headKey = headKey(Binary.readText(in));
      if (head(headKey).number == figures[oldest]) store.put(headKey, null);
      store.put(recordKey, null);
      figures[oldest]++;
      oldestTime = Long.MIN_VALUE;
    }
  }

  private Link head(Bytes headKey) {
    byte[] stored = store.get(headKey);
    return stored == null ? Link.NONE : Link.read(ByteBuffer.wrap(stored));
  }

  private Bytes headKey(String key) {
    return new Binary().tag(isLeft ? 'L' : 'R').text(key).toKey();
  }

  private Bytes recordKey(long number) {
    return new Binary().tag(isLeft ? 'l' : 'r').whole(number).toKey();
  }
}

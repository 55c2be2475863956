import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Windows through the Processor API. All open windows of a key are one entry, so a record costs one get and one put
 * however many hold it. The store is swept for closed windows every 5 s of stream time, which is cheaper than timers.
 */
final class WindowProcessor implements Processor<Bytes, Bid, Bytes, byte[]> {
  private static final long GRACE_MS = PlainStreams.GRACE.toMillis();

  private record Window(long start, long end, long latest, Totals totals) {
    static final int BYTES = 5 * Long.BYTES;

    Window merge(Window other) {
      return new Window(
          Math.min(start, other.start), Math.max(end, other.end), Math.max(latest, other.latest),
          Totals.merge(null, totals, other.totals));
    }
  }

  private final long sizeMs;
  private final long advanceMs;
  private final long gapMs;
  private ProcessorContext<Bytes, byte[]> context;
  private KeyValueStore<Bytes, byte[]> store;

  /** With a gap, the windows are sessions. */
  WindowProcessor(long sizeMs, long advanceMs, long gapMs) {
    this.sizeMs = sizeMs;
    this.advanceMs = advanceMs;
    this.gapMs = gapMs;
  }

  @Override
  public void init(ProcessorContext<Bytes, byte[]> context) {
    this.context = context;
    store = context.getStateStore(PlainStreams.STORE);
    context.schedule(Duration.ofSeconds(5), PunctuationType.STREAM_TIME, this::sweep);
  }

  @Override
  public void process(Record<Bytes, Bid> record) {
    long time = record.timestamp();
    Totals one = new Totals(1, record.value().cents());
    List<Window> open = decode(store.get(record.key()));
    if (gapMs > 0) {
      Window session = new Window(time, time, time, one);
      for (int at = open.size() - 1; at >= 0; at--) {
        if (open.get(at).start - gapMs <= time && time <= open.get(at).end + gapMs) session = session.merge(open.remove(at));
      }
      open.add(session);
    } else {
      for (long start = time - time % advanceMs; start > time - sizeMs; start -= advanceMs) {
        add(open, new Window(start, start + sizeMs, time, one));
      }
    }
    store.put(record.key(), encode(open));
  }

  private static void add(List<Window> open, Window window) {
    for (int at = 0; at < open.size(); at++) {
      if (open.get(at).start == window.start) {
        open.set(at, open.get(at).merge(window));
        return;
      }
    }
    open.add(window);
  }

  private void sweep(long now) {
    List<KeyValue<Bytes, byte[]>> changed = new ArrayList<>();
    try (KeyValueIterator<Bytes, byte[]> entries = store.all()) {
      entries.forEachRemaining(entry -> {
        List<Window> open = decode(entry.value);
        boolean hasClosed = open.removeIf(window -> {
          if (window.end + gapMs + GRACE_MS >= now) return false;
          context.forward(new Record<>(entry.key, window.totals.toJson(window.start, window.end), window.latest));
          return true;
        });
        if (hasClosed) changed.add(KeyValue.pair(entry.key, open.isEmpty() ? null : encode(open)));
      });
    }
    store.putAll(changed);
  }

  private static List<Window> decode(byte[] bytes) {
    List<Window> windows = new ArrayList<>();
    if (bytes == null) return windows;
    for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
      windows.add(new Window(in.getLong(), in.getLong(), in.getLong(), new Totals(in.getLong(), in.getLong())));
    }
    return windows;
  }

  private static byte[] encode(List<Window> windows) {
    ByteBuffer out = ByteBuffer.allocate(windows.size() * Window.BYTES);
    for (Window window : windows) {
      out.putLong(window.start).putLong(window.end).putLong(window.latest);
      out.putLong(window.totals.bids()).putLong(window.totals.cents());
    }
    return out.array();
  }
}

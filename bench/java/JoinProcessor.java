import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The stream join through the Processor API. Partners are found in a hash map on the heap. The store only makes
 * that durable: it is written in the order of arrival, and read when a task starts.
 */
final class JoinProcessor implements Processor<Bytes, JoinProcessor.Side, Bytes, byte[]> {
  private static final long WITHIN_MS = PlainStreams.JOIN_WITHIN.toMillis();
  private static final long KEPT_MS = WITHIN_MS + PlainStreams.GRACE.toMillis();

  record Side(boolean isLeft, byte[] bytes) {}

  private record Waiting(long number, Bytes key, long time, Side side) {
    byte[] encode() {
      return ByteBuffer.allocate(13 + key.get().length + side.bytes.length)
          .putLong(time).put((byte) (side.isLeft ? 1 : 0)).putInt(key.get().length).put(key.get()).put(side.bytes).array();
    }

    static Waiting decode(long number, byte[] bytes) {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      long time = in.getLong();
      boolean isLeft = in.get() == 1;
      byte[] key = new byte[in.getInt()];
      byte[] value = new byte[in.get(key).remaining()];
      in.get(value);
      return new Waiting(number, Bytes.wrap(key), time, new Side(isLeft, value));
    }
  }

  private final Map<Bytes, List<Waiting>> lefts = new HashMap<>();
  private final Map<Bytes, List<Waiting>> rights = new HashMap<>();
  private final ArrayDeque<Waiting> arrivals = new ArrayDeque<>();
  private long nextNumber;
  private ProcessorContext<Bytes, byte[]> context;
  private KeyValueStore<Bytes, byte[]> store;

  @Override
  public void init(ProcessorContext<Bytes, byte[]> context) {
    this.context = context;
    store = context.getStateStore(PlainStreams.STORE);
    try (KeyValueIterator<Bytes, byte[]> entries = store.all()) {
      entries.forEachRemaining(entry -> remember(Waiting.decode(ByteBuffer.wrap(entry.key.get()).getLong(), entry.value)));
    }
  }

  @Override
  public void process(Record<Bytes, Side> record) {
    Side side = record.value();
    for (Waiting other : (side.isLeft ? rights : lefts).getOrDefault(record.key(), List.of())) {
      if (Math.abs(other.time - record.timestamp()) > WITHIN_MS) continue;
      byte[] pair = side.isLeft ? PlainStreams.pair(side.bytes, other.side.bytes) : PlainStreams.pair(other.side.bytes, side.bytes);
      context.forward(new Record<>(record.key(), pair, Math.max(other.time, record.timestamp())));
    }
    Waiting waiting = new Waiting(nextNumber, record.key(), record.timestamp(), side);
    remember(waiting);
    store.put(storeKey(waiting), waiting.encode());
    while (!arrivals.isEmpty() && arrivals.peek().time + KEPT_MS < context.currentStreamTimeMs()) forget(arrivals.remove());
  }

  private void remember(Waiting waiting) {
    (waiting.side.isLeft ? lefts : rights).computeIfAbsent(waiting.key, key -> new ArrayList<>()).add(waiting);
    arrivals.add(waiting);
    nextNumber = waiting.number + 1;
  }

  private void forget(Waiting oldest) {
    (oldest.side.isLeft ? lefts : rights).computeIfPresent(oldest.key, (key, ofKey) -> {
      ofKey.remove(0);
      return ofKey.isEmpty() ? null : ofKey;
    });
    store.put(storeKey(oldest), null);
  }

  private static Bytes storeKey(Waiting waiting) {
    return Bytes.wrap(ByteBuffer.allocate(Long.BYTES).putLong(waiting.number).array());
  }
}

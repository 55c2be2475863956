package pipeline.support;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * Pairs records of one key for which {@code left.time - before <= right.time <= left.time + after}. The
 * DSL's own join gives unmatched records out by a wall-clock timer, so its results differ from run to run.
 */
public final class StreamJoin extends JoinNode {
  long beforeMs;
  long afterMs;
  long graceMs;
  Duration closeAfterIdle;

  public StreamJoin(App app, String name, String fingerprint, Kind kind) {
    super(app, name, fingerprint, kind);
  }

  public StreamJoin within(Duration before, Duration after) {
    beforeMs = before.toMillis();
    afterMs = after.toMillis();
    return this;
  }

  public StreamJoin grace(Duration grace) {
    graceMs = grace.toMillis();
    return this;
  }

  /** Once the input is caught up and has been quiet this long, the clock moves on with the wall clock. */
  public StreamJoin closeAfterIdle(Duration idle) {
    closeAfterIdle = idle;
    return this;
  }

  @Override
  public Set<StoreBuilder<?>> stores() {
    return Set.of(mainStore(), sideStore(true), sideStore(false));
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new StreamJoinProcessor(this);
  }

  String sideName(boolean isLeft) {
    return name + (isLeft ? ".left" : ".right");
  }

  /** How far its own side's clock may pass a record before it is forgotten. */
  long memoryMs() {
    return beforeMs + afterMs + graceMs;
  }

  private StoreBuilder<?> sideStore(boolean isLeft) {
    // The processor applies the exact limit. The store only has to keep records at least that long.
    Duration retention = Duration.ofMillis(memoryMs() + 2);
    Duration size = Duration.ofMillis(1);
    var supplier = app.inMemory()
        ? Stores.inMemoryWindowStore(sideName(isLeft), retention, size, false)
        : Stores.persistentWindowStore(sideName(isLeft), retention, size, false);
    // Kafka would otherwise expire the changelog by the records' own times, at once when history is replayed.
    return Stores.windowStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray())
        .withLoggingEnabled(Map.of("message.timestamp.type", "LogAppendTime"));
  }
}

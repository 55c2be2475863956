package pipeline.support;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** A node with a store and a changelog topic. Both carry its name, so edits elsewhere keep its state. */
public abstract class StatefulNode extends Node<String, Event> {
  private static final int STORE_FORMAT = 1;
  private static final Bytes FINGERPRINT = new Binary().tag('f').toKey();

  private final String fingerprint;

  /**
   * @param fingerprint stands for the settings that give the state its meaning. State that was stored
   *     under another fingerprint is discarded.
   */
  StatefulNode(App app, String name, String fingerprint) {
    super(app, name);
    this.fingerprint = fingerprint;
  }

  @Override
  public Set<StoreBuilder<?>> stores() {
    var supplier = app.inMemory() ? Stores.inMemoryKeyValueStore(name) : Stores.persistentKeyValueStore(name);
    return Set.of(Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray())
        .withCachingEnabled()
        .withLoggingEnabled(Map.of()));
  }

  /** Queues what one task has to say of its state, for telemetry. */
  void report(ProcessorContext<?, ?> context, Map<String, Object> report) {
    report.putAll(Json.object("partition", context.taskId().partition(), "fingerprint", fingerprint));
    meter.report(report);
  }

  /** Empties the store if it holds state of other settings. */
  void claim(KeyValueStore<Bytes, byte[]> store) {
    byte[] own = new Binary().tag(STORE_FORMAT).text(fingerprint).toArray();
    byte[] stored = store.get(FINGERPRINT);
    if (Arrays.equals(stored, own)) return;
    if (stored != null && stored[0] != STORE_FORMAT) {
      throw new IllegalStateException("The store " + name + " has format " + stored[0] + ", which this version can't read.");
    }
    try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
      while (all.hasNext()) store.put(all.next().key, null);
    }
    store.put(FINGERPRINT, own);
  }
}

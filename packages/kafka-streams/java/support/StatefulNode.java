package pipeline.support;

import java.nio.ByteBuffer;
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
    return Set.of(mainStore());
  }

  StoreBuilder<?> mainStore() {
    var supplier = app.inMemory() ? Stores.inMemoryKeyValueStore(name) : Stores.persistentKeyValueStore(name);
    return Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray())
        .withCachingEnabled()
        .withLoggingEnabled(Map.of());
  }

  /** Queues what one task has to say of its state, for telemetry. */
  void report(ProcessorContext<?, ?> context, Map<String, Object> report) {
    report.putAll(Json.object("partition", context.taskId().partition(), "fingerprint", fingerprint));
    meter.report(report);
  }

  /** Empties the store if it holds state of other settings. Gives how often that has happened. */
  int claim(KeyValueStore<Bytes, byte[]> store) {
    byte[] stored = store.get(FINGERPRINT);
    int generation = 0;
    if (stored != null) {
      ByteBuffer in = ByteBuffer.wrap(stored);
      generation = in.getInt();
      if (fingerprint.equals(Binary.readText(in))) return generation;
      generation++;
      try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
        while (all.hasNext()) store.put(all.next().key, null);
      }
    }
    store.put(FINGERPRINT, new Binary().size(generation).text(fingerprint).toArray());
    return generation;
  }
}

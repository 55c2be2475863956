import java.io.FileReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * The jobs of topics/jobs.ts as one would write them by hand for speed, each in several designs.
 *
 * <p>Arguments: the job, the design's words with dashes between (see topics/designs.ts), the start of the input
 * topics' names, that of the output topics' names, and a properties file.
 */
public final class PlainStreams {
  static final Duration GRACE = Duration.ofSeconds(1);
  static final Duration JOIN_WITHIN = Duration.ofSeconds(5);
  static final String STORE = "state";
  private static final byte[] LEFT = "{\"left\":".getBytes(StandardCharsets.UTF_8);
  private static final byte[] RIGHT = ",\"right\":".getBytes(StandardCharsets.UTF_8);

  private final StreamsBuilder builder = new StreamsBuilder();
  private final List<String> design;

  private PlainStreams(List<String> design) {
    this.design = design;
  }

  public static void main(String[] args) throws IOException {
    PlainStreams program = new PlainStreams(List.of(args[1].split("-")));
    program.build(args[0], args[2], args[3]);

    Properties settings = new Properties();
    try (FileReader file = new FileReader(args[4])) {
      settings.load(file);
    }
    // Keys stay bytes throughout, so no text is made of them.
    settings.put("default.key.serde", Serdes.BytesSerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    KafkaStreams streams = new KafkaStreams(program.builder.build(), settings);
    Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
    streams.start();
  }

  private void build(String job, String input, String output) {
    KStream<Bytes, Bid> bids = builder.<Bytes, byte[]>stream(input + "bids")
        .mapValues(Bid::read)
        .filter((key, bid) -> bid.cents() >= 100_000);
    switch (job) {
      case "tumbling" -> windows(bids, 10_000, 10_000).to(output);
      case "hopping" -> windows(bids, 20_000, 5_000).to(output);
      case "session" -> sessions(bids, 3_000).to(output);
      case "join" -> join(builder.stream(input + "auctions"), bids.mapValues(Bid::bytes)).to(output);
      case "route" -> bids.split()
          .branch((key, bid) -> bid.isWeb(), writingTo(output + "-web"))
          .defaultBranch(writingTo(output + "-other"));
      case "aggregate" -> bids.groupByKey()
          .aggregate(() -> Totals.NONE, Totals::add, table("totals", Totals.SERDE))
          .toStream()
          .mapValues(totals -> totals.toJson())
          .to(output);
      case "tables" -> builder.<Bytes, byte[]>stream(input + "auctions")
          .toTable(table("auction", Serdes.ByteArray()))
          .join(bids.mapValues(Bid::bytes).toTable(table("bid", Serdes.ByteArray())), PlainStreams::pair)
          .toStream()
          .to(output);
      default -> throw new IllegalArgumentException("No such job: " + job);
    }
  }

  private KStream<Bytes, byte[]> windows(KStream<Bytes, Bid> bids, long sizeMs, long advanceMs) {
    if (design.contains("processor")) return process(bids, () -> new WindowProcessor(sizeMs, advanceMs, 0));
    TimeWindows windows = TimeWindows.ofSizeAndGrace(Duration.ofMillis(sizeMs), GRACE).advanceBy(Duration.ofMillis(advanceMs));
    return finalResults(bids.groupByKey()
        .windowedBy(windows)
        .emitStrategy(emitStrategy())
        .aggregate(() -> Totals.NONE, Totals::add, totals()));
  }

  private KStream<Bytes, byte[]> sessions(KStream<Bytes, Bid> bids, long gapMs) {
    if (design.contains("processor")) return process(bids, () -> new WindowProcessor(0, 0, gapMs));
    return finalResults(bids.groupByKey()
        .windowedBy(SessionWindows.ofInactivityGapAndGrace(Duration.ofMillis(gapMs), GRACE))
        .emitStrategy(emitStrategy())
        .aggregate(() -> Totals.NONE, Totals::add, Totals::merge, totals()));
  }

  private EmitStrategy emitStrategy() {
    return design.contains("suppress") ? EmitStrategy.onWindowUpdate() : EmitStrategy.onWindowClose();
  }

  private KStream<Bytes, byte[]> finalResults(KTable<Windowed<Bytes>, Totals> table) {
    return (design.contains("suppress") ? table.suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded())) : table)
        .toStream()
        .filter((window, totals) -> totals != null)
        .map((window, totals) -> KeyValue.pair(window.key(), totals.toJson(window.window().start(), window.window().end())));
  }

  private KStream<Bytes, byte[]> join(KStream<Bytes, byte[]> auctions, KStream<Bytes, byte[]> bids) {
    if (!design.contains("processor")) {
      return auctions.join(bids, PlainStreams::pair, JoinWindows.ofTimeDifferenceAndGrace(JOIN_WITHIN, GRACE));
    }
    KStream<Bytes, JoinProcessor.Side> lefts = auctions.mapValues(bytes -> new JoinProcessor.Side(true, bytes));
    return process(lefts.merge(bids.mapValues(bytes -> new JoinProcessor.Side(false, bytes))), JoinProcessor::new);
  }

  private <V> KStream<Bytes, byte[]> process(KStream<Bytes, V> records, ProcessorSupplier<Bytes, V, Bytes, byte[]> processor) {
    StoreBuilder<KeyValueStore<Bytes, byte[]>> store = Stores.keyValueStoreBuilder(supplier(STORE), Serdes.Bytes(), Serdes.ByteArray());
    builder.addStateStore(design.contains("cached") ? store.withCachingEnabled() : store);
    return records.process(processor, STORE);
  }

  private KeyValueBytesStoreSupplier supplier(String name) {
    if (design.contains("hash")) return Stores.lruMap(name, 1 << 20);
    return design.contains("memory") ? Stores.inMemoryKeyValueStore(name) : Stores.persistentTimestampedKeyValueStore(name);
  }

  private <V> Materialized<Bytes, V, KeyValueStore<Bytes, byte[]>> table(String name, Serde<V> serde) {
    return cachedOrNot(Materialized.<Bytes, V>as(supplier(name)).withKeySerde(Serdes.Bytes()).withValueSerde(serde));
  }

  private <S extends StateStore> Materialized<Bytes, Totals, S> totals() {
    return cachedOrNot(Materialized.with(Serdes.Bytes(), Totals.SERDE));
  }

  private <V, S extends StateStore> Materialized<Bytes, V, S> cachedOrNot(Materialized<Bytes, V, S> store) {
    return design.contains("cached") ? store.withCachingEnabled() : store.withCachingDisabled();
  }

  static byte[] pair(byte[] auction, byte[] bid) {
    return ByteBuffer.allocate(LEFT.length + auction.length + RIGHT.length + bid.length + 1)
        .put(LEFT).put(auction).put(RIGHT).put(bid).put((byte) '}').array();
  }

  private static Branched<Bytes, Bid> writingTo(String topic) {
    return Branched.withConsumer(branch -> branch.mapValues(Bid::bytes).to(topic));
  }
}

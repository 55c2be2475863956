package pipeline.support;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;

/**
 * Runs recorded input through a topology under TopologyTestDriver, and closes every window at its end.
 * Values go in and come out as JSON, whatever their topics' formats, so no schema registry is needed.
 *
 * <p>An input record is a JSON object with a "value", or with "text" for bytes that may not be JSON. It may
 * also have "key", "timestamp", "headers", "partition", "offset" and, if it couldn't be read, "problem".
 */
public final class Replay implements AutoCloseable {
  private final App app;
  private final TopologyTestDriver driver;
  private final Map<String, TestOutputTopic<String, String>> outputs = new LinkedHashMap<>();

  public Replay(Function<App, Topology> build) {
    Properties settings = new Properties();
    settings.put("pipeline.stores", System.getProperty("pipeline.stores", "memory"));
    app = new App(new Settings(settings, Map.of()), null);
    Topology topology = build.apply(app);
    for (Sink sink : app.sinks.values()) sink.format(Format.JSON).keyFormat(KeyFormat.TEXT).topicFrom(null);
    driver = new TopologyTestDriver(topology, new Properties(), Instant.now());
    for (String sink : app.sinks.keySet()) {
      outputs.put(sink, driver.createOutputTopic(app.topic(sink), new StringDeserializer(), new StringDeserializer()));
    }
  }

  public Set<String> sources() {
    return app.sources.keySet();
  }

  /**
   * Each input is read in its own order. Of several, the one whose next record is oldest goes next.
   *
   * @param inputs lines of JSON, by the name of their source
   * @param results gets {"sink", "key", "timestamp", "value"} for each record that reaches a sink
   */
  public void run(Map<String, Iterator<String>> inputs, Consumer<Map<String, Object>> results) {
    List<Lane> lanes = new ArrayList<>();
    app.sources.forEach((name, source) -> {
      if (inputs.containsKey(name)) lanes.add(new Lane(source, inputs.get(name)));
    });
    while (true) {
      var oldest = lanes.stream().filter(Lane::hasNext).min(Comparator.comparingLong(Lane::rank));
      if (oldest.isEmpty()) break;
      oldest.get().pipe();
      drain(results);
    }
    for (String node : app.meters.keySet()) {
      app.endingNode = node;
      driver.advanceWallClockTime(ClockedProcessor.TICK);
    }
    drain(results);
  }

  Map<String, Object> totals() {
    Map<String, Object> totals = new LinkedHashMap<>();
    app.meters.forEach((name, meter) -> totals.put(name, meter.totals()));
    return totals;
  }

  @Override
  public void close() {
    driver.close();
  }

  private void drain(Consumer<Map<String, Object>> results) {
    outputs.forEach((sink, topic) -> {
      for (TestRecord<String, String> record : topic.readRecordsToList()) {
        Object value = record.value() == null ? null : Json.parse(record.value());
        results.accept(Json.object("sink", sink, "key", record.key(), "timestamp", (double) record.timestamp(), "value", value));
      }
    });
  }

  /** One source's input, with its next record in hand. */
  private final class Lane implements Format {
    private final Source source;
    private final Iterator<String> lines;
    private final TestInputTopic<byte[], byte[]> topic;
    private TestRecord<byte[], byte[]> next;
    private Event.Origin origin;
    private String problem;
    private long rank;
    private long count;

    Lane(Source source, Iterator<String> lines) {
      this.source = source.format(this).keyFormat(KeyFormat.TEXT);
      this.lines = lines;
      source.relocate = unused -> origin;
      topic = driver.createInputTopic(source.topic(), new ByteArraySerializer(), new ByteArraySerializer());
    }

    boolean hasNext() {
      if (next != null || !lines.hasNext()) return next != null;
      Map<?, ?> record = (Map<?, ?>) Json.parse(lines.next());
      Object value = record.get("value");
      byte[] bytes = value == null ? utf8(record.get("text")) : JsonText.bytes(value);
      RecordHeaders headers = new RecordHeaders();
      if (record.get("headers") instanceof Map<?, ?> texts) {
        texts.forEach((name, text) -> headers.add((String) name, utf8(text)));
      }
      long timestamp = whole(record.get("timestamp"), System.currentTimeMillis());
      origin = new Event.Origin((int) whole(record.get("partition"), -1), whole(record.get("offset"), ++count), headers);
      problem = (String) record.get("problem");
      next = new TestRecord<>(utf8(record.get("key")), bytes, headers, timestamp);
      Source.Reading reading = source.read(next.key(), bytes, timestamp, origin);
      rank = reading.reason != null ? Long.MIN_VALUE : reading.event.time - (source.loadsFirst ? Long.MAX_VALUE : 0);
      return true;
    }

    long rank() {
      return rank;
    }

    void pipe() {
      topic.pipeInput(next);
      next = null;
    }

    @Override
    public Event decode(byte[] bytes, Set<String> wanted) {
      if (problem != null) throw new IllegalArgumentException(problem);
      return JSON.decode(bytes, wanted);
    }

    @Override
    public byte[] encode(Event event, String topicName) {
      return event.json();
    }

    @Override
    public String name() {
      return JSON.name();
    }
  }

  private static byte[] utf8(Object text) {
    return text == null ? null : ((String) text).getBytes(StandardCharsets.UTF_8);
  }

  private static long whole(Object number, long otherwise) {
    return number instanceof Number given ? given.longValue() : otherwise;
  }
}

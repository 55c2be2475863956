package pipeline.support.testing;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import pipeline.support.cluster.Settings;
import pipeline.support.formats.Format;
import pipeline.support.formats.KeyFormat;
import pipeline.support.operators.sink.Sink;
import pipeline.support.operators.source.Source;
import pipeline.support.runtime.App;
import pipeline.support.runtime.StatefulNode;
import pipeline.support.runtime.StatefulOperator;
import pipeline.support.runtime.Task;
import pipeline.support.values.Json;

/**
 * Runs recorded input through a topology under TopologyTestDriver, and closes every window at its end.
 * Values go in and come out as JSON, whatever their topics' formats, so no schema registry is needed.
 */
public final class TestDrive implements AutoCloseable {
  private final App app;
  private final TopologyTestDriver driver;
  private final Map<String, TestOutputTopic<String, String>> outputs = new LinkedHashMap<>();

  public TestDrive(Function<App, Topology> build) {
    Properties settings = new Properties();
    settings.put("pipeline.stores", System.getProperty("pipeline.stores", "memory"));
    // Above 1, records go through the repartition topics, as they would on a cluster.
    settings.put("pipeline.partitions", System.getProperty("pipeline.partitions", "1"));
    app = new App(new Settings(settings, Map.of()), null);
    Topology topology = build.apply(app);
    for (Sink sink : app.nodes(Sink.class)) sink.format(Format.JSON).keyFormat(KeyFormat.TEXT).topicFrom(null);
    Properties config = new Properties();
    // No global store is used, but Kafka Streams warns unless this is set.
    config.put("processing.exception.handler.global.enabled", "true");
    driver = new TopologyTestDriver(topology, config, Instant.now());
    for (Sink sink : app.nodes(Sink.class)) {
      outputs.put(sink.name, driver.createOutputTopic(app.topic(sink.name), new StringDeserializer(), new StringDeserializer()));
    }
  }

  public List<String> sources() {
    return app.nodes(Source.class).stream().map(source -> source.name).toList();
  }

  /**
   * Each input is read in its own order. Of several, the one whose next record is oldest goes next.
   *
   * @param inputs lines of JSON as {@link TestDriveInput} reads them, by the name of their source
   * @param results gets {"sink", "key", "timestamp", "value"} for each record that reaches a sink
   */
  public void run(Map<String, Iterator<String>> inputs, Consumer<Map<String, Object>> results) {
    List<TestDriveInput> lanes = new ArrayList<>();
    for (Source source : app.nodes(Source.class)) lanes.add(new TestDriveInput(source, inputs.get(source.name), driver));
    var order = Comparator.comparingInt(TestDriveInput::loadStage).reversed().thenComparingLong(TestDriveInput::nextTime);
    if (app.nodes(StatefulNode.class).stream().anyMatch(StatefulNode::hasRowAtStart)) driver.advanceWallClockTime(Task.TICK);
    while (true) {
      var first = lanes.stream().filter(TestDriveInput::hasNext).min(order);
      if (first.isEmpty()) break;
      first.get().pipeNext();
      drain(results);
    }
    finish();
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

  /** The end of the input is one step. Behind repartitions, each node must first get what those before it have given. */
  private void finish() {
    List<StatefulNode> nodes = app.nodes(StatefulNode.class);
    if (nodes.stream().noneMatch(StatefulNode::isRepartitioned)) {
      tick(nodes);
      return;
    }
    for (StatefulNode node : nodes) {
      do tick(List.of());
      while (app.tasks().stream().anyMatch(task -> task.operatorOf(node.name) instanceof StatefulOperator operator && operator.awaitsInput()));
      tick(List.of(node));
    }
  }

  private void tick(List<StatefulNode> closing) {
    app.ending = closing.stream().map(node -> node.name).toList();
    driver.advanceWallClockTime(Task.TICK);
  }

  private void drain(Consumer<Map<String, Object>> results) {
    outputs.forEach((sink, topic) -> {
      // The driver warns of each look at a topic that nothing has reached, as sinks name theirs record by record.
      if (!driver.producedTopicNames().contains(app.topic(sink))) return;
      for (TestRecord<String, String> record : topic.readRecordsToList()) {
        Object value = record.value() == null ? null : Json.parse(record.value());
        results.accept(Json.object("sink", sink, "key", record.key(), "timestamp", (double) record.timestamp(), "value", value));
      }
    });
  }
}

package pipeline.support.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pipeline.support.cluster.Topics;
import pipeline.support.records.Event;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;

/** Writes each dropped record to a topic as JSON, in the transaction that commits its input. */
public final class DeadLetters {
  private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
  private static final ByteArraySerializer BYTES = new ByteArraySerializer();

  private static final int MAX_BYTES = 8 << 20;
  /** Room for what a record batch adds. */
  private static final int OVERHEAD_BYTES = 1024;
  private static final int START_LENGTH = 1000;

  private final String topic;
  private final int maxBytes;

  private DeadLetters(String topic, int maxBytes) {
    this.topic = topic;
    this.maxBytes = maxBytes;
  }

  /** Creates the topic, or brings its size up to date. Null if none are to be kept, or the cluster forbids it. */
  public static DeadLetters open(App app) {
    long budget = Long.parseLong(app.settings.get("pipeline.letters.mb", "0")) << 20;
    if (budget == 0) return null;
    String topic = app.settings.get("pipeline.letters.topic", app.topics.fullName("letters"));
    // Kafka deletes whole segments, and refuses a record that is larger than one.
    long segment = Math.max(2L * MAX_BYTES, Math.min(budget / 8, 1 << 30));
    Map<String, String> config = Map.of(
        "cleanup.policy", "delete",
        "retention.bytes", String.valueOf(budget),
        "segment.bytes", String.valueOf(segment),
        "max.message.bytes", String.valueOf(MAX_BYTES));
    int takes = MAX_BYTES;
    try {
      if (app.topics.exists(topic)) {
        app.topics.tryToConfigure(topic, config);
        takes = app.topics.prepare(topic, null).maxBytes();
      } else {
        app.topics.create(topic, new Topics.Shape(1, replicasOf(app)), config);
      }
    } catch (ApiException e) {
      if (e instanceof RetriableException) throw e;
      LOG.warn("Without the topic {}, dropped records are counted, but not kept: {}", topic, e.getMessage());
      return null;
    }
    int sends = Integer.parseInt(app.settings.get("max.request.size", "1048576"));
    return new DeadLetters(topic, Math.min(takes, sends) - OVERHEAD_BYTES);
  }

  /** Kafka Streams has no public way to write to a topic from any processor. Its stores log their changes in this way. */
  @SuppressWarnings("unchecked")
  void write(ProcessorContext<?, ?> context, String node, Event event, String reason, Map<String, Object> details) {
    RecordCollector collector = ((RecordCollector.Supplier) context).recordCollector();
    collector.send(topic, null, encode(node, event, reason, details), new RecordHeaders(), 0, System.currentTimeMillis(),
        BYTES, BYTES, node, (InternalProcessorContext<Void, Void>) context);
  }

  private byte[] encode(String node, Event event, String reason, Map<String, Object> details) {
    String text = reason.equals("unreadable") && event.value() instanceof String unread ? unread
        : event.isNull() ? "null" : new String(event.json(), StandardCharsets.UTF_8);
    Map<String, Object> letter = Json.object(
        "node", node, "reason", reason, "details", details, "key", event.key, "timestamp", (double) event.time,
        "origin", event.origin == null ? null : Json.object("partition", event.partition(), "offset", event.offset()),
        "headers", event.headers(), "text", text);
    byte[] whole = bytesOf(letter);
    if (whole.length <= maxBytes) return whole;
    // A record that the broker refuses would stop the instance, and again after each restart.
    letter.putAll(Json.object(
        "details", Json.object("message", startOf(details.get("message"))),
        "key", startOf(event.key), "headers", Map.of(), "text", startOf(text), "isCut", true));
    return bytesOf(letter);
  }

  private static Integer replicasOf(App app) {
    int replicas = Integer.parseInt(app.settings.get("replication.factor", "-1"));
    return replicas < 0 ? null : replicas;
  }

  private static String startOf(Object value) {
    return value instanceof String text ? text.substring(0, Math.min(text.length(), START_LENGTH)) : null;
  }

  private static byte[] bytesOf(Map<String, Object> letter) {
    return JsonText.of(letter).getBytes(StandardCharsets.UTF_8);
  }
}

package pipeline.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.RecordContext;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Encodes records for a topic. One that can't be written is dropped as "failed", and the stream goes on. */
public final class Sink extends Node<String, Event> {
  private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");
  /** What a record batch adds to a single record. */
  private static final int OVERHEAD_BYTES = 100;

  Format format = Format.JSON;
  KeyFormat keyFormat = KeyFormat.TEXT;
  Expression topicFrom;

  private final Map<String, Integer> sizeLimits = new ConcurrentHashMap<>();
  private Topics.Shape shape;

  public Sink(App app, String name) {
    super(app, name);
    app.sinks.put(name, this);
  }

  public Sink format(Format valueFormat) {
    format = valueFormat;
    return this;
  }

  public Sink keyFormat(KeyFormat ofKeys) {
    keyFormat = ofKeys;
    return this;
  }

  public Sink topicFrom(Expression expression) {
    topicFrom = expression;
    return this;
  }

  /** Creates the topic if it is missing. A null takes the broker's default. */
  public Sink createTopic(Integer partitions, Integer replicationFactor) {
    shape = new Topics.Shape(partitions, replicationFactor);
    return this;
  }

  /** Where a record that this sink has encoded goes. */
  public String topic(byte[] key, Event encoded, RecordContext context) {
    return (String) encoded.value();
  }

  public byte[] key(String key, Event encoded) {
    return encoded.rawKey;
  }

  public Produced<byte[], Event> produced() {
    Serde<Event> values = Serdes.serdeFrom((topic, event) -> event.raw, (topic, bytes) -> null);
    return Produced.with(Serdes.ByteArray(), values).withName(name + ".topic");
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Processor<>() {
      private final String fixedTopic = topicFrom == null ? app.topic(name) : null;
      private final boolean writes = app.writes();
      private ProcessorContext<String, Event> context;

      @Override
      public void init(ProcessorContext<String, Event> processorContext) {
        context = processorContext;
      }

      @Override
      public void process(Record<String, Event> record) {
        Event encoded;
        try {
          encoded = encode(record.value(), fixedTopic == null ? topicFrom.of(record.value()) : fixedTopic);
        } catch (IllegalArgumentException e) {
          drop(context, record.value(), "failed", Json.object("message", e.getMessage()));
          return;
        }
        given.apply(record.key(), record.value());
        if (writes) forward(context, encoded);
      }
    };
  }

  /** Gives a record whose value is the topic's name, and whose raw key and value are what goes there. */
  private Event encode(Event event, Object target) {
    if (!(target instanceof String topic)) throw notATopic(target);
    int maxBytes = sizeLimits.computeIfAbsent(topic, this::prepare);
    Event encoded = event.withValue(topic);
    if (keyFormat != KeyFormat.TEXT || event.rawKey == null) encoded.rawKey = keyFormat.encode(event.key);
    if (format.name().equals(event.format)) encoded.raw = event.raw;
    else if (!event.isNull()) encoded.raw = format.encode(event, topic);
    int size = (encoded.raw == null ? 0 : encoded.raw.length) + (encoded.rawKey == null ? 0 : encoded.rawKey.length);
    if (size + OVERHEAD_BYTES > maxBytes) {
      throw new IllegalArgumentException("The record has " + size + " bytes, and " + topic + " takes " + maxBytes + ".");
    }
    return encoded;
  }

  /** Makes sure that the topic is there, and gives the size of the largest record that it takes. */
  int prepare(String topic) {
    if (!TOPIC_NAME.matcher(topic).matches()) throw notATopic(topic);
    if (app.topics == null || !app.writes()) return Integer.MAX_VALUE;
    return Math.min(app.topics.prepare(topic, shape), Integer.parseInt(app.settings.get("max.request.size", "1048576")));
  }

  private static IllegalArgumentException notATopic(Object target) {
    return new IllegalArgumentException(JsonText.of(target) + " is not the name of a topic.");
  }
}

package pipeline.support;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Gives each record of a topic its key and its time. A record that lacks a readable value or a usable
 * time is dropped with its reason, where Kafka Streams would stop or skip it uncounted.
 */
public final class Source extends Node<byte[], Source.Reading> {
  /** A topic's record, decoded once for both the timestamp extractor and the processor. */
  public static final class Reading {
    private final byte[] bytes;
    Event event;
    /** Why the record can't be used, or null. */
    String reason;
    private Map<String, Object> details;

    private Reading(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  Format format = Format.JSON;
  KeyFormat keyFormat = KeyFormat.TEXT;
  OffsetSpec start;
  boolean loadsFirst;
  /** Lets a replay put a file's line in place of the offset. */
  UnaryOperator<Event.Origin> relocate = origin -> origin;
  String positionName;

  private final TimeReader times = new TimeReader();
  private Expression key;
  private Expression time;
  private Duration maxAhead;

  public Source(App app, String name) {
    super(app, name);
    app.sources.put(name, this);
    meter.guesses = times::guesses;
  }

  public Source format(Format valueFormat) {
    format = valueFormat;
    return this;
  }

  public Source keyFormat(KeyFormat ofKeys) {
    keyFormat = ofKeys;
    return this;
  }

  /** Where the very first start begins, if not at the earliest record. */
  public Source from(OffsetSpec offsets) {
    start = offsets;
    return this;
  }

  /** Without this, the key is the Kafka record's own. */
  public Source key(Expression expression) {
    key = expression;
    return this;
  }

  /** Without this, the time is the Kafka record's own. */
  public Source time(Expression expression) {
    time = expression;
    return this;
  }

  /** "s", "ms", "us" or "ns". Without this, the digits of the first number decide. */
  public Source timeUnit(String unit) {
    times.setUnit(unit);
    return this;
  }

  public Source timeZone(String zone) {
    times.zone = DateParts.zoneNamed(zone);
    return this;
  }

  public Source timeFormat(String pattern) {
    times.pattern = DatePattern.of(pattern);
    return this;
  }

  /** A record further than this past the wall clock is dropped, so that it moves no clock. */
  public Source maxAhead(Duration limit) {
    maxAhead = limit;
    return this;
  }

  /** For a table that must be read before the stream that looks things up in it. */
  public Source loadFirst() {
    loadsFirst = true;
    return this;
  }

  public String topic() {
    return app.topic(name);
  }

  /** A task reads the partition with the oldest record next, by the time that is extracted here. */
  public Consumed<byte[], Reading> consumed() {
    var serde = Serdes.<Reading>serdeFrom((topic, reading) -> reading.bytes, (topic, bytes) -> new Reading(bytes));
    return Consumed.with(Serdes.ByteArray(), serde).withName(name + ".topic").withTimestampExtractor(this::extract);
  }

  @Override
  public Processor<byte[], Reading, String, Event> get() {
    return new Processor<>() {
      private ProcessorContext<String, Event> context;

      @Override
      public void init(ProcessorContext<String, Event> processorContext) {
        context = processorContext;
      }

      @Override
      public void process(Record<byte[], Reading> record) {
        Reading reading = record.value();
        if (reading.reason == null) emit(context, reading.event);
        else drop(context, reading.event, reading.reason, reading.details);
      }
    };
  }

  Reading read(byte[] keyBytes, byte[] valueBytes, long timestamp, Event.Origin origin) {
    return read(new Reading(valueBytes), keyBytes, timestamp, origin);
  }

  /** Looks ahead at a record, to settle whether its dates have the day or the month first. */
  void learn(Event event) {
    if (time != null) times.learn(time.of(event));
  }

  private long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
    Event.Origin origin = relocate.apply(new Event.Origin(record.partition(), record.offset(), record.headers()));
    Reading reading = read((Reading) record.value(), (byte[]) record.key(), record.timestamp(), origin);
    return reading.reason != null || loadsFirst ? 0 : reading.event.time;
  }

  private Reading read(Reading reading, byte[] keyBytes, long timestamp, Event.Origin origin) {
    long nowMs = System.currentTimeMillis();
    long ownTime = timestamp < 0 ? nowMs : timestamp;
    String ownKey = null;
    Event event;
    try {
      ownKey = keyFormat.decode(keyBytes);
      event = reading.bytes == null ? Event.of(null, -1, null) : format.decode(reading.bytes, app.fields());
    } catch (IllegalArgumentException e) {
      String text = reading.bytes == null ? "" : new String(reading.bytes, StandardCharsets.UTF_8);
      reading.event = Event.of(ownKey, ownTime, text);
      reading.event.origin = origin;
      return reject(reading, "unreadable", Json.object("message", e.getMessage()));
    }
    reading.event = event;
    event.origin = origin;
    event.format = format.name();
    event.raw = reading.bytes;
    event.key = ownKey;
    event.time = ownTime;
    Object given = time == null ? null : time.of(event);
    if (key != null) event.key = Values.toKey(key.of(event));
    else if (keyFormat == KeyFormat.TEXT) event.rawKey = keyBytes;

    long eventTime = time == null ? ownTime : times.read(given);
    if (eventTime < 0) return reject(reading, "bad-time", Json.object("message", times.explain(given)));
    event.time = eventTime;
    if (maxAhead == null || eventTime - nowMs <= maxAhead.toMillis()) return reading;
    return reject(reading, "future", Json.object("aheadByMs", (double) (eventTime - nowMs)));
  }

  private Reading reject(Reading reading, String reason, Map<String, Object> details) {
    reading.reason = reason;
    reading.details = new LinkedHashMap<>(details);
    Event event = reading.event;
    if (event.partition() != null) reading.details.put("partition", event.partition());
    String usualName = event.partition() == null ? "line" : "offset";
    reading.details.put(positionName == null ? usualName : positionName, event.offset());
    return reading;
  }
}

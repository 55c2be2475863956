package pipeline.support.operators.source;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.cluster.InputGuard;
import pipeline.support.cluster.LookAhead;
import pipeline.support.formats.Format;
import pipeline.support.formats.KeyFormat;
import pipeline.support.metrics.Counter;
import pipeline.support.records.Event;
import pipeline.support.records.Expression;
import pipeline.support.runtime.App;
import pipeline.support.runtime.Node;
import pipeline.support.runtime.Task;
import pipeline.support.time.DatePattern;
import pipeline.support.time.LateRule;
import pipeline.support.time.TimeReader;
import pipeline.support.time.ZoneNames;
import pipeline.support.values.Json;
import pipeline.support.values.Values;

/**
 * Gives each record of a topic its key and its time. A record that lacks a readable value or a usable
 * time is dropped with its reason, where Kafka Streams would stop or skip it uncounted.
 */
public final class Source extends Node<byte[], SourceTopic.Fetched> {
  /** Finishes the reading of records that wrap a change to a table. */
  public interface Unwrapper {
    /** Sets the reading's edits, or rejects it. Its event is the record as it was decoded. */
    Reading unwrap(Source source, Reading reading, byte[] keyBytes, long previousTime);
  }

  /** Longer than any timestamp. */
  private static final long STAGE_SPAN = 1L << 50;

  public Format format = Format.JSON;
  KeyFormat keyFormat = KeyFormat.TEXT;
  public OffsetSpec start;
  public int loadStage;
  public Expression time;
  Expression key;
  Columns columns;
  Duration maxAhead;
  /** Among the sources of its topic. */
  int place;
  long idleAfterMs = 2000;
  public final TimeReader times = new TimeReader();
  public final OutlierGuard outliers = new OutlierGuard(app);
  /** Set by a test drive, which reads each record ahead to merge its inputs. */
  public Reading readAhead;

  private final Map<Integer, Lane> lanes = new ConcurrentHashMap<>();
  private final String topic;
  private final LookAhead lookAhead;
  private final String guessName;
  /** By partition: the end that it had when the application first started, up to which it is loaded first. */
  private final Map<Integer, Long> loadEnds = new HashMap<>();
  private SourceTopic reader;
  private Counter misplaced;
  private Unwrapper unwrapper;

  public Source(App app, String name) {
    super(app, name);
    topic = app.topic(name);
    lookAhead = new LookAhead(app.settings);
    meter.guesses = times::guesses;
    guessName = app.storedName(name) + "/" + app.settings.get("pipeline.time." + name, "") + "/";
    times.settling = (what, guess) -> guess == null ? app.board.settled(guessName + what) : app.board.settle(guessName + what, guess);
    times.assume(Values.member(Json.parse(app.settings.get("pipeline.guesses", "{}")), app.storedName(name)));
  }

  public Source format(Format valueFormat) {
    format = valueFormat;
    return this;
  }

  public Source keyFormat(KeyFormat ofKeys) {
    keyFormat = ofKeys;
    return this;
  }

  /** With this it gives edits to a table, and its key and time are read from the row. */
  public Source envelope(Unwrapper reader) {
    unwrapper = reader;
    return this;
  }

  /** They are read first, so the key and the time see their types. */
  public Source columns(Columns declared) {
    columns = declared;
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
    times.zone = ZoneNames.zoneNamed(zone);
    return this;
  }

  public Source timeFormat(String pattern) {
    times.pattern = DatePattern.of(pattern);
    return this;
  }

  /** The year of the first record, for dates that have none. */
  public Source year(int year) {
    times.year = year;
    return this;
  }

  /** A record further than this past the wall clock is dropped, so that it moves no clock. */
  public Source maxAhead(Duration limit) {
    maxAhead = limit;
    return this;
  }

  /** How long a partition that is read to its end still holds the others back. Null waits for good. */
  public Source idleAfter(Duration quiet) {
    idleAfterMs = quiet == null ? Task.END_OF_TIME : quiet.toMillis();
    return this;
  }

  /** Says that a node behind it takes all records of a key to be in one partition. It then looks for a sign that they aren't. */
  public Source partitionedByKey() {
    misplaced = meter.counter("keys misplaced");
    return this;
  }

  /** Names a window or stream join behind it. A record that would make the next 100 late there is dropped. */
  public Source feeds(LateRule rule) {
    return feeds(rule, event -> true);
  }

  /** @param reaches which of its records get that far */
  public Source feeds(LateRule rule, Predicate<Event> reaches) {
    outliers.clocks.add(new OutlierGuard.Clock(rule, reaches));
    return this;
  }

  /** For a table that must be read before the stream that looks things up in it. The highest stage goes first. */
  public Source loadFirst(int stage) {
    loadStage = stage;
    return this;
  }

  public boolean hasEnvelope() {
    return unwrapper != null;
  }

  public String topic() {
    return topic;
  }

  public long idleAfterMs() {
    return idleAfterMs;
  }

  /** Its topic's records, for this source to process. Call it once all its settings are made. */
  public KStream<byte[], SourceTopic.Fetched> records(StreamsBuilder builder) {
    app.addSource(name, maxAhead);
    reader = app.nodes(Source.class).stream()
        .filter(other -> other.reader != null && other.topic.equals(topic))
        .map(other -> other.reader)
        .findFirst()
        .orElseGet(() -> new SourceTopic(builder, this));
    place = reader.add(this);
    return reader.records;
  }

  /** Finds out how much of its topic is to be loaded first. */
  public void prepare() {
    if (loadStage == 0) return;
    app.topics.offsets(app.topics.partitions(topic), OffsetSpec.latest()).forEach((partition, end) -> {
      String settled = app.board.settle(app.storedName(name) + "/loaded/" + partition.partition(), end.toString());
      loadEnds.put(partition.partition(), Long.valueOf(settled));
    });
  }

  @Override
  public Processor<byte[], SourceTopic.Fetched, String, Event> get() {
    return new SourceOperator(this);
  }

  @Override
  protected boolean isSender() {
    return true;
  }

  /** A position among what is loaded first: before all of later stages, and otherwise still in the order of time. */
  public long whileLoading(long position) {
    return position - loadStage * STAGE_SPAN;
  }

  Lane laneOf(int partition) {
    return lanes.computeIfAbsent(partition, unused -> new Lane());
  }

  /**
   * Reads the record that is next in its partition.
   *
   * @param highestTime the partition's, as Kafka Streams commits it with the offset, or -1
   */
  Reading take(byte[] bytes, ConsumerRecord<?, ?> record, long highestTime) {
    if (readAhead != null) return readAhead;
    Lane lane = laneOf(record.partition());
    lane.moveTo(record.offset(), highestTime);
    if (misplaced != null && app.topics != null && isMisplaced(record)) misplaced.add();
    Reading reading = read(new Reading(bytes), record, lane.previousTime);
    if (reading.reason != null && times.isUndecided() && record.offset() >= lane.searchedTo) {
      // A later date may show whether the day or the month comes first.
      backlogAfter(record, 0).limit(TimeReader.MAX_LOOK_AHEAD).takeWhile(later -> times.isUndecided()).forEach(later -> {
        glance(later, lane.previousTime);
        lane.searchedTo = later.offset();
      });
      if (!times.isUndecided()) reading = read(new Reading(bytes), record, lane.previousTime);
    }
    outliers.admit(reading, lane, () -> backlogAfter(record, OutlierGuard.RUN).map(later -> previous -> glance(later, previous)));
    reading.lane = lane;
    if (record.offset() < loadEnds.getOrDefault(record.partition(), 0L)) reading.position = whileLoading(reading.position);
    return reading;
  }

  /** By the rule of Kafka's own producer. */
  private boolean isMisplaced(ConsumerRecord<?, ?> record) {
    return record.key() instanceof byte[] bytes && Utils.toPositive(Utils.murmur2(bytes)) % app.partitionsOfTopic(topic) != record.partition();
  }

  private Stream<ConsumerRecord<byte[], byte[]>> backlogAfter(ConsumerRecord<?, ?> record, int atLeast) {
    // A test driver has no cluster to ask.
    return app.topics == null ? Stream.empty() : lookAhead.backlogAfter(record, atLeast);
  }

  private Reading glance(ConsumerRecord<byte[], byte[]> later, long previousTime) {
    Reading reading = new Reading(later.value());
    reading.isEarly = true;
    return read(reading, later, previousTime);
  }

  private Reading read(Reading reading, ConsumerRecord<?, ?> record, long previousTime) {
    Event.Origin origin = new Event.Origin(record.partition(), record.offset(), record.headers());
    return read(reading, (byte[]) record.key(), record.timestamp(), origin, previousTime);
  }

  /**
   * @param ownTime the record's own timestamp, or -1
   * @param previousTime the time of the partition's record before it, or -1
   */
  public Reading read(Reading reading, byte[] keyBytes, long ownTime, Event.Origin origin, long previousTime) {
    String gap = InputGuard.gapOf(reading.bytes);
    if (gap != null) return reading.rejectUnreadable(null, ownTime, origin, gap);
    String ownKey = null;
    Event event;
    byte[] raw = reading.bytes == null ? null : format.normalize(reading.bytes, origin.headers());
    try {
      ownKey = keyFormat.decode(keyBytes);
      event = raw == null ? Event.of(null, -1, null) : format.decode(raw, topic, app.fields());
    } catch (IllegalArgumentException e) {
      return reading.rejectUnreadable(ownKey, ownTime, origin, e.getMessage());
    }
    reading.event = event;
    event.isUncounted = reading.isEarly;
    event.origin = origin;
    event.format = format.name();
    event.raw = raw;
    event.key = ownKey;
    event.time = ownTime;
    if (unwrapper != null) return unwrapper.unwrap(this, reading, keyBytes, previousTime);
    try {
      if (columns != null) event = reading.event = columns.read(event);
    } catch (IllegalArgumentException e) {
      return reading.rejectDecoded(event, ownKey, e.getMessage());
    }
    Object given = time == null ? null : time.of(event);
    if (time != null) event.time = times.read(given, previousTime);
    if (key != null) event.key = Values.toKey(key.of(event));
    else if (keyFormat == KeyFormat.TEXT) event.rawKey = keyBytes;
    return unlessMistimed(reading, given, ownTime);
  }

  /** @param given what {@link #time} gave */
  Reading unlessMistimed(Reading reading, Object given, long ownTime) {
    Event event = reading.event;
    if (event.time < 0) {
      event.time = ownTime;
      return reading.reject("bad-time", Json.object("message", times.explain(given)));
    }
    long aheadByMs = event.time - System.currentTimeMillis();
    if (maxAhead == null || aheadByMs <= maxAhead.toMillis()) return reading;
    String message = "Its time is more than maxAhead past the wall clock.";
    return reading.reject("future", Json.object("message", message, "aheadByMs", (double) aheadByMs));
  }
}

package pipeline.support.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.ForeachAction;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import pipeline.support.cluster.Board;
import pipeline.support.cluster.Ends;
import pipeline.support.cluster.Settings;
import pipeline.support.cluster.Topics;
import pipeline.support.metrics.Meter;
import pipeline.support.records.Event;

/** What a topology is built against: the settings, the cluster's topics, and a meter for each node. */
public final class App {
  public static final String LOSS_REMEDY =
      "Run the version before, or start with STREAMS_PIPELINE_ALLOW_LOSS=true to give that state up.";

  public final Settings settings;
  /** Null in a test drive, which has no cluster. */
  public final Topics topics;
  public final Board board = new Board();
  public final Ends ends = new Ends();
  /** Upstream first. */
  public final Map<String, Meter> meters = new LinkedHashMap<>();

  /** For the inspector: what each node without state, or each port of a route, makes of a table's row. */
  public final Map<String, Function<Event, List<Event>>> rowsBehind = new HashMap<>();
  /** Null if dropped records are not kept, as in a test drive. It is set before any task runs. */
  public DeadLetters letters;
  /** Whether all instances together have read all that the topics held a moment ago. */
  public volatile boolean caughtUp;
  /** Set by a test drive whose input has ended: the nodes that are to close all that they hold. Until then, null. */
  public Collection<String> ending;

  /** Upstream first. */
  final Map<String, Node<?, ?>> nodes = new LinkedHashMap<>();

  private final Map<ProcessorContext<?, ?>, Task> tasks = new ConcurrentHashMap<>();
  private final Map<String, Integer> partitionCounts = new ConcurrentHashMap<>();
  private final List<String> sources = new ArrayList<>();
  private final boolean observed;
  private volatile long wallClockSeen;
  /** The most that any source lets a record be ahead. 0 if one has no limit. */
  private long maxAheadMs = -1;
  private Set<String> fields = Set.of();
  private Graph graph;

  public App(Settings settings, Topics topics) {
    this.settings = settings;
    this.topics = topics;
    this.observed = settings.get("pipeline.telemetry.topic", null) != null;
  }

  /** Names the top-level fields that expressions read, so that the others needn't be decoded. */
  public void readsFields(String... names) {
    fields = Set.of(names);
  }

  /** Counts the records that leave a node. */
  public ForeachAction<String, Event> counter(String node) {
    return counter(node, "out");
  }

  public ForeachAction<String, Event> counter(String node, String port) {
    return meter(node).port(port);
  }

  public Topology build(StreamsBuilder builder) {
    Topology topology = builder.build();
    graph = new Graph(this, topology.describe());
    return topology;
  }

  public Graph graph() {
    return graph;
  }

  /** Upstream first. */
  public <T> List<T> nodes(Class<T> type) {
    return nodes.values().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The active tasks of this instance. Only a task's own thread may touch it. */
  public Collection<Task> tasks() {
    return tasks.values();
  }

  public Meter meter(String node) {
    return meters.computeIfAbsent(node, name -> new Meter());
  }

  public Set<String> fields() {
    return fields;
  }

  /** The topic of a source or a sink. */
  public String topic(String node) {
    return settings.get("pipeline.topic." + node, node);
  }

  /** What a node's store, internal topics and telemetry go by. It stays when the node is renamed. */
  public String storedName(String node) {
    int dot = node.indexOf('.');
    return dot < 0 ? settings.get("pipeline.name." + node, node) : storedName(node.substring(0, dot)) + node.substring(dot);
  }

  public boolean allowsLoss() {
    return Boolean.parseBoolean(settings.get("pipeline.allow.loss", null));
  }

  /** @param maxAhead null if it has no limit */
  public void addSource(String name, Duration maxAhead) {
    sources.add(name);
    maxAheadMs = maxAhead == null || maxAheadMs == 0 ? 0 : Math.max(maxAheadMs, Math.max(1, maxAhead.toMillis()));
  }

  /**
   * The time to which a record moves a clock: its own, or the wall clock's if its device runs fast. A time
   * further ahead than the sources let through owes nothing to the wall clock.
   */
  public long clockTimeOf(long time) {
    if (time <= wallClockSeen) return time;
    long now = wallClockSeen = System.currentTimeMillis();
    return time > now && time - now <= maxAheadMs ? now : time;
  }

  /** Of a source's topic. */
  public int partitions(String source) {
    if (topics == null) return Integer.parseInt(settings.get("pipeline.partitions", "1"));
    return partitionsOfTopic(topic(source));
  }

  public boolean inMemory() {
    return settings.get("pipeline.stores", "rocksdb").equals("memory");
  }

  /** False in a trial, whose sinks only count. */
  public boolean writes() {
    return settings.get("pipeline.sinks", "on").equals("on");
  }

  public boolean observed() {
    return observed;
  }

  /** How many keys' windows each task reports. */
  public int sampledKeys() {
    return observed ? Integer.parseInt(settings.get("pipeline.telemetry.keys", "50")) : 0;
  }

  public int partitionsOfTopic(String topic) {
    return partitionCounts.computeIfAbsent(topic, unused -> topics.partitions(topic).size());
  }

  List<String> sources() {
    return sources;
  }

  /** All processors of a task are given the same context. */
  Task taskOf(ProcessorContext<?, ?> context) {
    return tasks.computeIfAbsent(context, unused -> new Task(this, context));
  }

  void closeTask(ProcessorContext<?, ?> context) {
    tasks.remove(context);
  }
}

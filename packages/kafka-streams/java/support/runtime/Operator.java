package pipeline.support.runtime;

import java.util.Map;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import pipeline.support.records.Event;
import pipeline.support.records.Stamp;
import pipeline.support.values.Json;

/** One task's share of a {@link Node}. It counts what it gives, and by reason the records that it can't use. */
public abstract class Operator<K, V> implements Processor<K, V, String, Event> {
  public static final Map<String, Object> NO_KEY = Map.of("message", "The record has no key.");

  protected final App app;
  protected ProcessorContext<String, Event> context;
  protected Task task;

  final Node<?, ?> owner;
  private ProcessorNode<?, ?, ?, ?> processorNode;

  protected Operator(Node<?, ?> node) {
    this.owner = node;
    this.app = node.app;
  }

  /** Called again on the same object when a transaction was aborted. Nothing may outlast that but the stores. */
  @Override
  public void init(ProcessorContext<String, Event> processorContext) {
    context = processorContext;
    processorNode = ((InternalProcessorContext<?, ?>) context).currentNode();
    task = app.taskOf(context);
    task.add(this);
  }

  @Override
  public void close() {
    if (context != null) app.closeTask(context);
  }

  /** Called four times a second, upstream first. What it gives out belongs in a {@link Task#step}. */
  protected void tick(long nowMs) {}

  /** Its turn at the end of a step, if any operator has asked for that with {@link Task#unsettle}. */
  protected void settle() {}

  /** The input of a test drive has ended. */
  protected void closeAll() {}

  /** All that it sends from now on will have at least this {@link Stamp#position}. */
  protected long position() {
    return task.position;
  }

  /** For {@link Stamp#clock}: it has given out all that was due by this. */
  protected long sentClock() {
    return 0;
  }

  /** For a source: the highest timestamp that it has given out. */
  protected long highestRead() {
    return 0;
  }

  /** For what it is sending just now. */
  Stamp stamp(long highest) {
    return new Stamp(owner.senderId, task.partition, task.position, sentClock(), Stamp.LAST, highest);
  }

  /** Its place among the operators of its task. */
  int turn() {
    return 2 * owner.rank + 1;
  }

  public void emit(Event event) {
    owner.given.apply(event.key, event);
    send(event);
  }

  public void drop(Event event, String reason, Map<String, Object> details) {
    owner.meter.dropped(event, reason, details);
    if (app.letters != null) app.letters.write(context, owner.name, event, reason, details);
    if (!owner.forwardsDropped) return;
    Map<String, Object> value = Json.object("reason", reason, "value", event.value());
    value.putAll(details);
    value.putAll(placeOf(event));
    // Many sinks write nothing but the value.
    value.putAll(Json.object("node", owner.droppedBy, "key", event.key, "timestamp", (double) event.time));
    Event dropped = event.withValue(value);
    dropped.port = Event.Port.DROPPED;
    send(dropped);
  }

  /** Where a dropped record was read, if that is known. */
  protected Map<String, Object> placeOf(Event event) {
    if (event.origin == null) return Map.of();
    if (event.partition() == null) return Json.object("line", event.offset());
    return Json.object("partition", event.partition(), "offset", event.offset());
  }

  /** Gives a record out uncounted. */
  protected void send(Event event) {
    Operator<?, ?> earlier = task.sender;
    if (owner.isSender()) task.sender = this;
    forward(event);
    task.sender = earlier;
  }

  protected void forward(Event event) {
    var headers = event.origin == null ? new RecordHeaders() : event.origin.headers();
    context.forward(new Record<>(event.key, event, event.time, headers));
  }

  /** Sets the timestamp of what stores log for the record in hand. */
  protected final void dateWrites(long time) {
    var internal = (InternalProcessorContext<?, ?>) context;
    ProcessorRecordContext own = internal.recordContext();
    internal.setRecordContext(new ProcessorRecordContext(time, own.offset(), own.partition(), own.topic(), own.headers()));
  }

  /**
   * Runs work during another processor's call, so that what it forwards goes to this one's children. Kafka Streams has
   * no public way to do so. Its own caches forward in just this way.
   */
  final void outOfTurn(Runnable work) {
    var internal = (InternalProcessorContext<?, ?>) context;
    ProcessorNode<?, ?, ?, ?> earlier = internal.currentNode();
    internal.setCurrentNode(processorNode);
    try {
      work.run();
    } finally {
      internal.setCurrentNode(earlier);
    }
  }
}

package pipeline.support;

import java.util.Map;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.processor.api.Record;

/** A node that runs as a processor, and counts by reason the records that it can't use. */
public abstract class Node<K, V> implements ProcessorSupplier<K, V, String, Event> {
  static final Map<String, Object> NO_KEY = Map.of("message", "The record has no key.");

  final App app;
  final String name;
  final Meter meter;
  final Meter.Port given;

  private boolean forwardsDropped;

  Node(App app, String name) {
    this.app = app;
    this.name = name;
    this.meter = app.meter(name);
    this.given = meter.port("out");
  }

  /** Mixes the dropped records into the output, for {@link Ports} to take out again. */
  public Node<K, V> withDropped() {
    forwardsDropped = true;
    return this;
  }

  void emit(ProcessorContext<String, Event> context, Event event) {
    given.apply(event.key, event);
    forward(context, event);
  }

  static void forward(ProcessorContext<String, Event> context, Event event) {
    var headers = event.origin == null ? new RecordHeaders() : event.origin.headers();
    context.forward(new Record<>(event.key, event, event.time, headers));
  }

  void drop(ProcessorContext<String, Event> context, Event event, String reason, Map<String, Object> details) {
    meter.dropped(event, reason, details);
    if (!forwardsDropped) return;
    Map<String, Object> value = Json.object("reason", reason, "value", event.value());
    value.putAll(details);
    Event dropped = event.withValue(value);
    dropped.port = Event.Port.DROPPED;
    forward(context, dropped);
  }
}

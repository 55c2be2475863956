package pipeline.support.operators.running;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.aggregates.Aggregate;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;
import pipeline.support.runtime.StatefulNode;

/** Adds aggregates over its group's recent records to each record. Those records are its frame. */
public final class Running extends StatefulNode {
  final List<Aggregate> aggregates;
  long rows = Long.MAX_VALUE;
  Duration size;
  boolean includesCurrent = true;
  boolean includesPeers;
  boolean ignoreCase;

  public Running(App app, String name, String fingerprint, Aggregate... aggregates) {
    super(app, name, fingerprint);
    this.aggregates = List.of(aggregates);
  }

  /** Only the last so many records count. */
  public Running rows(long count) {
    rows = count;
    return this;
  }

  /** Only the records that are at most this much older count. */
  public Running size(Duration age) {
    size = age;
    return this;
  }

  /** A record is not in its own frame. */
  public Running withoutCurrent() {
    includesCurrent = false;
    return this;
  }

  /** A frame also holds the group's later records of the same timestamp. */
  public Running withPeers() {
    includesPeers = true;
    return this;
  }

  public Running ignoringCase() {
    ignoreCase = true;
    return this;
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Frames(this);
  }

  @Override
  protected boolean hasClock() {
    return true;
  }

  @Override
  protected boolean isCached() {
    return aggregates.stream().noneMatch(aggregate -> aggregate.seeks(slides()));
  }

  /** Whether records ever leave a frame. If not, it keeps only its aggregates. */
  boolean slides() {
    return rows != Long.MAX_VALUE || size != null;
  }
}

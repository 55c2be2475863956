package pipeline.support.operators.script;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.metrics.Counter;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;
import pipeline.support.runtime.StatefulNode;

/** Runs JavaScript on each record, in a sandbox, with a store and timers. */
public final class ScriptNode extends StatefulNode {
  final String code;
  /** The example of each is the latest error. Other code starts with none counted. */
  final Counter failedPunctuations;
  final Counter failedTimers;
  /** 0 for never. */
  long everyMs;
  int memoryLimitMb = 64;

  private List<String> ports = List.of("out");
  private Duration timeLimit = Duration.ofSeconds(1);
  private String timeLimitInWords = "1 s";
  private ThreadLocal<Sandbox> shared;

  public ScriptNode(App app, String name, String fingerprint, String code) {
    super(app, name, fingerprint);
    this.code = code;
    this.failedPunctuations = meter.counter("punctuate " + code.hashCode());
    this.failedTimers = meter.counter("onTimer " + code.hashCode());
    // A store has one place for all keys.
    groupBy(event -> "all");
  }

  /** The ports that {@code ctx.forward} can name, besides "out". */
  public ScriptNode ports(String... named) {
    ports = Stream.concat(Stream.of("out"), Stream.of(named)).toList();
    return this;
  }

  /** Calls {@code punctuate} when event time crosses a multiple of this. */
  public ScriptNode every(Duration interval) {
    everyMs = interval.toMillis();
    return this;
  }

  /** For one call. The words are for the message of one that passes it. */
  public ScriptNode timeLimit(Duration limit, String inWords) {
    timeLimit = limit;
    timeLimitInWords = inWords;
    return this;
  }

  public ScriptNode memoryLimitMb(int limit) {
    memoryLimitMb = limit;
    return this;
  }

  /** Says that no call depends on an earlier one. The tasks of a thread then share a sandbox, which saves memory. */
  public ScriptNode keepsNoState() {
    shared = ThreadLocal.withInitial(this::newSandbox);
    return this;
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    // A sandbox lies on the heap. Were that to run out first, a script could end the application.
    if (2L * memoryLimitMb << 20 > Runtime.getRuntime().maxMemory()) {
      throw new IllegalStateException("The script " + name + " may use " + memoryLimitMb
          + " MB, which is over half of the heap. Lower its memory limit, or raise -Xmx.");
    }
    QuickJs.load();
    return new ScriptOperator(this);
  }

  Sandbox sandboxForTask() {
    return shared == null ? newSandbox() : shared.get();
  }

  private Sandbox newSandbox() {
    return new Sandbox(code, ports, new Budget(timeLimit.toMillis(), timeLimitInWords, memoryLimitMb));
  }
}

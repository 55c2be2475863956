package pipeline.support.operators.script;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import pipeline.support.metrics.Counter;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.IdleClock;
import pipeline.support.runtime.StatefulOperator;
import pipeline.support.runtime.Task;
import pipeline.support.state.StoreHeader;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;

/** One task's share of a {@link ScriptNode}. Its clock is the highest timestamp that it has seen. */
final class ScriptOperator extends StatefulOperator implements Sandbox.Host {
  /** The figure that is 1 once the end of the input has had its calls, with no record since. The others are the store's. */
  private static final int ENDED = 1;

  private final ScriptNode script;
  private final ScriptLog log = new ScriptLog();
  private Sandbox sandbox;
  private ScriptStore entries;
  private IdleClock idle;
  /** The timestamp of the record, punctuation or timer in hand. */
  private long handling;
  /** How far the calls have come. Within a move, it is behind the clock. */
  private long passed;
  private boolean isEnding;

  ScriptOperator(ScriptNode script) {
    super(script, 4);
    this.script = script;
  }

  @Override
  protected void onLoad(StoreHeader header) {
    sandbox = script.sandboxForTask();
    entries = new ScriptStore(store, figures, script.memoryLimitMb);
    idle = new IdleClock(script, context.currentSystemTimeMs());
  }

  @Override
  protected void onRecord(Event event, Group group) {
    figures[ENDED] = 0;
    idle.onRecord(context.currentSystemTimeMs());
    moveClock(app.clockTimeOf(event.time));
    ScriptFailure failure = call("process", event);
    if (failure == null) {
      // It may have set a timer for a time that the clock has passed.
      fireUntil(clock);
      return;
    }
    Double line = failure.line == null ? null : failure.line.doubleValue();
    drop(event, "failed", Json.object("message", failure.getMessage(), "call", "process", "scriptLine", line));
  }

  /** One task has all the records of a script that needs a clock, so it needn't ask the others. */
  @Override
  protected void onTick(long nowMs) {
    long time = app.ending == null ? idle.onTick(nowMs, clock, isCaughtUp(), () -> true) : -1;
    if (time > clock) task.step(position(), time, () -> moveClock(time));
  }

  /**
   * As the last windows close with the input, so the script gets the punctuation that would have ended its last stretch,
   * and its pending timers. Those that these calls set must wait, or one that repeats would never end.
   */
  @Override
  protected void closeAll() {
    if (clock < 0 || figures[ENDED] == 1) return;
    figures[ENDED] = 1;
    isEnding = true;
    entries.timers.hold();
    if (script.everyMs > 0) moveClock(clock - clock % script.everyMs + script.everyMs);
    entries.fireTimersUntil(Task.END_OF_TIME, this::onTimer);
    entries.timers.release();
    isEnding = false;
  }

  @Override
  protected void report(Map<String, Object> report) {
    Map<String, Object> shown = entries.sample();
    log.reportTo(shown);
    report.put("script", shown);
  }

  @Override
  public String serve(String request, String argument, String rest, String lifeMs) {
    switch (request) {
      case "get":
        return entries.get(argument);
      case "entries":
        return entries.entries(argument);
      case "put", "delete":
        // From a late record's own time, an entry would expire at once.
        Long expiresAt = lifeMs.isEmpty() ? null : Math.max(passed, handling) + Long.parseLong(lifeMs);
        entries.write(argument, request.equals("put") ? rest : null, expiresAt);
        return null;
      case "getTimer":
        return Objects.toString(entries.getTimer(argument), null);
      case "setTimer":
        entries.setTimer(argument, rest.isEmpty() ? null : Long.valueOf(rest));
        return null;
      default:
        log.add(request, argument, handling, ScriptFailure.lineIn(rest));
        return null;
    }
  }

  /**
   * With {@code every} 10 s, records at 3 s, 12 s and 47 s give punctuate(10 s) before the second and punctuate(40 s)
   * before the third: once for each move of the clock, with the last multiple that it reached. At one time, punctuate
   * comes first, then timers, then expiry.
   */
  private void moveClock(long time) {
    long before = passed = clock;
    clock = Math.max(clock, time);
    long multiple = script.everyMs == 0 || before < 0 ? -1 : time - time % script.everyMs;
    if (multiple > before) {
      fireUntil(multiple - 1);
      passed = multiple;
      count(call("punctuate", Event.of(null, multiple, null)), script.failedPunctuations);
    }
    fireUntil(clock);
    passed = clock;
  }

  private void fireUntil(long time) {
    entries.fireTimersUntil(time, this::onTimer);
    entries.expireUntil(time);
  }

  private void onTimer(long time, String key) {
    passed = Math.max(passed, time);
    count(call("onTimer", Event.of(key, time, null)), script.failedTimers);
  }

  private static void count(ScriptFailure failure, Counter failures) {
    if (failure == null) return;
    String message = failure.getMessage();
    String cause = JsonText.of(message.substring(0, Math.min(message.length(), 200)));
    failures.add();
    failures.example = (failure.line == null ? "" : "on line " + failure.line + " ") + "with " + cause + ".";
  }

  /** Gives null, or why the call failed and was undone. */
  private ScriptFailure call(String function, Event event) {
    handling = event.time;
    List<Forward> forwards;
    try {
      String head = JsonText.of(Arrays.asList(function, event.key, event.time, isEnding));
      forwards = Forward.readAll(sandbox.call(head, ScriptJson.write(event.value()), this));
    } catch (ScriptFailure failure) {
      entries.rollBack();
      log.add("error", failure.getMessage(), handling, failure.line);
      return failure;
    }
    entries.commit();
    for (Forward forward : forwards) {
      Event given = forward.toEvent(event);
      script.meter.port(forward.port()).apply(given.key, given);
      send(given);
    }
    return null;
  }
}

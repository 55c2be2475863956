package pipeline.support.operators.script;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import pipeline.support.values.JsonText;
import run.endive.wasm.WasmEngineException;

/**
 * One script in a QuickJS of its own, for one call at a time. After a call has passed a limit, the interpreter may be in any
 * state, so it is thrown away whole, and the next call starts the script again.
 */
final class Sandbox {
  /** It runs before the script, makes {@code ctx} and {@code console}, and says how calls and forwards are written. */
  private static final String PRELUDE = new String(QuickJs.resource("prelude.js"), StandardCharsets.UTF_8);

  /** Serves what a script asks for. {@code argument} has been parsed, and {@code rest} is as it was sent. */
  interface Host {
    String serve(String request, String argument, String rest, String lifeMs);
  }

  private final String code;
  private final List<String> ports;
  private final Budget budget;
  private Host host;
  /** Null until the first call, and after one that passed a limit. */
  private QuickJs js;
  private int callFunction;
  private int describeFunction;
  /** Code outside the functions that fails would fail again, so it is not tried for every record. */
  private ScriptFailure startFailure;

  Sandbox(String code, List<String> ports, Budget budget) {
    this.code = code;
    this.ports = ports;
    this.budget = budget;
  }

  /** Gives the prelude's lines of forwards, or throws a {@link ScriptFailure}. */
  String call(String head, String valueText, Host caller) {
    if (startFailure != null) throw startFailure;
    host = caller;
    return DeepStack.run(() -> run(head, valueText));
  }

  private String run(String head, String valueText) {
    if (js == null) start();
    return guard(() -> {
      int[] arguments = {js.newString(head), js.newString(valueText)};
      return budget.timed(() -> js.call(callFunction, arguments));
    }, this::takeText);
  }

  private void start() {
    budget.reset();
    js = new QuickJs(budget, this::answer);
    int setUp = js.evaluate(PRELUDE, "prelude.js").handle();
    int made = js.call(setUp, js.hostFunction("ask"), js.newString(ScriptJson.MARK), js.newString(JsonText.of(ports))).handle();
    callFunction = js.property(made, "call");
    describeFunction = js.property(made, "describe");
    try {
      guard(() -> budget.timed(() -> js.evaluate(code, "script.js")), lastValue -> null);
    } catch (ScriptFailure failure) {
      startFailure = new ScriptFailure("The script could not start. " + failure.getMessage(), failure.line);
      throw startFailure;
    }
  }

  private String answer(List<String> arguments) {
    String rest = arguments.size() > 2 ? arguments.get(2) : "";
    String lifeMs = arguments.size() > 3 ? arguments.get(3) : "";
    String answer = host.serve(arguments.get(0), ScriptJson.readOwn(arguments.get(1), String::valueOf), rest, lifeMs);
    // A request can take long, with few turns of QuickJS's own loops.
    budget.tick();
    return answer;
  }

  /** Whatever is not the script's fault, such as a failure of the store, passes through. */
  private String guard(Supplier<QuickJs.Outcome> work, IntFunction<String> read) {
    budget.reset();
    ScriptFailure failure;
    boolean isSound = false;
    try {
      QuickJs.Outcome outcome = work.get();
      if (!outcome.threw() && budget.exceeded() == null) {
        String result = read.apply(outcome.handle());
        isSound = true;
        return result;
      }
      failure = outcome.threw() ? describe(outcome.handle()) : new ScriptFailure("", null);
      isSound = limitPassed(failure) == null;
    } catch (WasmEngineException e) {
      // The budget's own stop, the JVM's stack running out, or a trap in WebAssembly.
      failure = new ScriptFailure("The script broke its sandbox: " + e.getMessage() + ".", null);
    } finally {
      if (!isSound) js = null;
    }
    String limit = limitPassed(failure);
    throw limit == null ? failure : new ScriptFailure(limit, failure.line);
  }

  private String limitPassed(ScriptFailure failure) {
    if (budget.exceeded() != null) return budget.exceeded();
    return failure.getMessage().contains("out of memory") ? Budget.memoryMessage(budget.memoryLimitMb) : null;
  }

  /** In the sandbox and against the clock, since what was thrown may have getters of its own. */
  private ScriptFailure describe(int thrown) {
    QuickJs.Outcome outcome = budget.timed(() -> js.call(describeFunction, thrown));
    if (outcome.threw()) {
      js.free(outcome.handle());
      return new ScriptFailure("The script threw something that can't be shown.", null);
    }
    List<?> messageAndStack = ScriptJson.readOwn(takeText(outcome.handle()), List.class::cast);
    return new ScriptFailure(String.valueOf(messageAndStack.get(0)), ScriptFailure.lineIn((String) messageAndStack.get(1)));
  }

  private String takeText(int handle) {
    String text = js.textOf(handle);
    js.free(handle);
    return text;
  }
}

package pipeline.support;

import java.util.List;
import java.util.Map;

/** What all kinds of window do alike: judge a record, give results, and say why one was late. */
abstract class WindowProcessor extends ClockedProcessor {
  private static final int OPENED = 0;
  private static final int CLOSED = 1;

  final WindowNode node;

  /** A window is closed once the watermark reaches its end plus this. */
  private final long lingerMs;
  private WindowSample sample;

  WindowProcessor(WindowNode node, long lingerMs) {
    super(node, node.graceMs, node.closeAfterIdle, 2);
    this.node = node;
    this.lingerMs = lingerMs;
  }

  @Override
  void onLoad() {
    sample = new WindowSample(node.app.sampledKeys());
  }

  /** Adds a keyed record to its windows, or calls {@link #late}. The clock has already moved. */
  abstract void place(Event event, Object[] inputs);

  @Override
  void onRecord(Event event) {
    if (event.key == null) {
      node.drop(context, event, "no-key", Node.NO_KEY);
      return;
    }
    advance(event.time);
    Object[] inputs = new Object[node.aggregates.size()];
    for (int i = 0; i < inputs.length; i++) inputs[i] = node.aggregates.get(i).input().of(event);
    sample.saw(event);
    place(event, inputs);
  }

  long dueAt(long end) {
    return end + lingerMs;
  }

  boolean isClosed(long end) {
    return watermark >= dueAt(end);
  }

  Window open(String key, long start, long end) {
    figures[OPENED]++;
    return new Window(key, start, end, node.aggregates);
  }

  void changed(Window window) {
    sample.changed(window);
    if (node.emitsUpdates) emit(window);
  }

  /** A session has given way to another. */
  void replaced(Window window, boolean retract) {
    figures[OPENED]--;
    if (!retract || !node.emitsUpdates) return;
    Map<String, Object> value = window.bounds();
    value.put("retracted", true);
    node.emit(context, Event.of(window.key, window.end, value));
  }

  void close(List<Window> windows) {
    figures[CLOSED] += windows.size();
    if (node.emitsUpdates) return;
    windows.sort(Window.CLOSING_ORDER);
    for (Window window : windows) emit(window);
  }

  /** The bounds are those of the window that would have taken the record for longest. */
  void late(Event event, long start, long end) {
    long lateByMs = watermark - dueAt(end);
    long graceNeededMs = clock - dueAt(end) + 1;
    node.meter.late(graceNeededMs);
    node.drop(context, event, "late", Json.object(
        "clock", (double) clock,
        "windowStart", (double) start,
        "windowEnd", (double) end,
        "lateByMs", (double) lateByMs,
        "graceNeededMs", (double) graceNeededMs));
  }

  @Override
  Map<String, Object> report() {
    long open = figures[OPENED] - figures[CLOSED];
    return Json.object("open", open, "closed", figures[CLOSED], "keys", sample.take(this::isClosed));
  }

  private void emit(Window window) {
    node.emit(context, Event.of(window.key, window.latest, window.putResults(window.bounds())));
  }
}

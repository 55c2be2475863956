package pipeline.support.operators.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import pipeline.support.metrics.Counter;
import pipeline.support.state.Binary;
import pipeline.support.state.Store;
import pipeline.support.state.Timers;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;

/** A script's {@code ctx.store}, with values as JSON, and its {@code ctx.timers}. A call's writes are held back until it has succeeded. */
final class ScriptStore {
  /** The operator's figures that count the entries, the timers, and the entries that expire. */
  private static final int ENTRIES = 0;
  private static final int TIMERS = 2;
  private static final int EXPIRING = 3;
  /** Roughly what is spent on one pending write, besides its text. */
  private static final int WRITE_OVERHEAD_BYTES = 100;
  private static final int SHOWN_ENTRIES = 100;
  private static final int MAX_SHOWN_BYTES = 2000;

  /** Null stands for a deletion. */
  private record Write(byte[] json, Long expiresAt, long bytes) {}

  final Deadlines timers;

  private final Deadlines expiries;
  private final Store saved;
  private final long[] figures;
  private final int limitMb;
  private final NavigableMap<String, Write> pending = new TreeMap<>();
  /** Null stands for a deletion. */
  private final Map<String, Long> pendingTimers = new HashMap<>();
  private long pendingBytes;

  ScriptStore(Store saved, long[] figures, int limitMb) {
    this.saved = saved;
    this.figures = figures;
    this.timers = new Deadlines(saved, 'u', 't', figures, TIMERS);
    this.expiries = new Deadlines(saved, 'y', 'x', figures, EXPIRING);
    this.limitMb = limitMb;
  }

  /** Gives text for the sandbox, or null. */
  String get(String key) {
    Write written = pending.get(key);
    byte[] json = written == null ? saved.get(storeKey(key)) : written.json;
    return json == null ? null : ScriptJson.mark(json);
  }

  /** Null deletes. */
  void write(String key, String text, Long expiresAt) {
    long bytes = (long) WRITE_OVERHEAD_BYTES + key.length() + (text == null ? 0 : text.length());
    Write earlier = pending.get(key);
    long total = totalWith(bytes - (earlier == null ? 0 : earlier.bytes));
    pending.put(key, new Write(text == null ? null : ScriptJson.read(text), expiresAt, bytes));
    pendingBytes = total;
  }

  Long getTimer(String key) {
    return pendingTimers.containsKey(key) ? pendingTimers.get(key) : timers.get(key);
  }

  /** Null deletes. */
  void setTimer(String key, Long time) {
    if (!pendingTimers.containsKey(key)) pendingBytes = totalWith(WRITE_OVERHEAD_BYTES + key.length());
    pendingTimers.put(key, time);
  }

  /** Fires the timers that are due, each once the entries have gone that expire before it. */
  void fireTimersUntil(long until, Timers.Action onTimer) {
    timers.fireUntil(until, (time, key) -> {
      expireUntil(time - 1);
      onTimer.fire(time, key);
    });
  }

  void expireUntil(long until) {
    expiries.fireUntil(until, (time, key) -> {
      saved.put(storeKey(key), null);
      figures[ENTRIES]--;
    });
  }

  /** Sorted by key. It stops at what the sandbox's memory couldn't hold, as a store may be larger than the heap. */
  String entries(String prefix) {
    Map<String, String> found = new TreeMap<>();
    long[] length = {0};
    scan(prefix, (key, json) -> {
      if (pending.containsKey(key)) return true;
      found.put(key, entryText(key, json));
      length[0] += key.length() + json.length;
      return length[0] <= limitBytes();
    });
    if (length[0] > limitBytes()) throw new ScriptFailure(Budget.memoryMessage(limitMb), null);
    for (Map.Entry<String, Write> each : pending.tailMap(prefix).entrySet()) {
      if (!each.getKey().startsWith(prefix)) break;
      if (each.getValue().json != null) found.put(each.getKey(), entryText(each.getKey(), each.getValue().json));
    }
    return "[" + String.join(",", found.values()) + "]";
  }

  void commit() {
    for (Map.Entry<String, Write> each : pending.entrySet()) {
      Bytes key = storeKey(each.getKey());
      byte[] json = each.getValue().json;
      figures[ENTRIES] += (json == null ? 0 : 1) - (saved.get(key) == null ? 0 : 1);
      saved.put(key, json);
      expiries.set(each.getKey(), each.getValue().expiresAt);
    }
    pendingTimers.forEach(timers::set);
    rollBack();
  }

  void rollBack() {
    pending.clear();
    pendingTimers.clear();
    pendingBytes = 0;
  }

  /** The first entries and timers, for telemetry, with large values cut short. */
  Map<String, Object> sample() {
    List<Object> entries = new ArrayList<>();
    scan("", (key, json) -> {
      Object value = json.length > MAX_SHOWN_BYTES ? "(" + json.length + " bytes)" : Json.parse(json);
      Map<String, Object> entry = Json.object("key", Counter.shortened(key, MAX_SHOWN_BYTES), "value", value);
      Long expiresAt = expiries.get(key);
      if (expiresAt != null) entry.put("expiresAt", expiresAt);
      entries.add(entry);
      return entries.size() < SHOWN_ENTRIES;
    });
    List<Object> first = new ArrayList<>();
    timers.scan((time, key) -> {
      first.add(Json.object("key", Counter.shortened(key, MAX_SHOWN_BYTES), "time", time));
      return first.size() < SHOWN_ENTRIES;
    });
    return Json.object("size", figures[ENTRIES], "entries", entries, "timers", Json.object("size", timers.size(), "entries", first));
  }

  /** Refuses a write that would take the call past its limit. */
  private long totalWith(long bytes) {
    if (pendingBytes + bytes <= limitBytes()) return pendingBytes + bytes;
    throw new QuickJs.RangeError("One call can write at most " + limitMb + " MB to the store, as its memory limit says.");
  }

  private void scan(String prefix, BiPredicate<String, byte[]> visitor) {
    byte[] whole = storeKey(prefix).get();
    // Without the byte that ends a name, it begins all longer ones.
    Bytes start = Bytes.wrap(Arrays.copyOf(whole, whole.length - 1));
    saved.scan(start, (rest, json) -> visitor.test(prefix + Binary.readName(rest), json));
  }

  private long limitBytes() {
    return (long) limitMb << 20;
  }

  private static String entryText(String key, byte[] json) {
    return "[" + JsonText.of(key) + "," + ScriptJson.mark(json) + "]";
  }

  private static Bytes storeKey(String key) {
    return new Binary().tag('k').name(key).toKey();
  }
}

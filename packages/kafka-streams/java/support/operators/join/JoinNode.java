package pipeline.support.operators.join;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.function.Predicate;
import pipeline.support.records.Event;
import pipeline.support.records.Expression;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.runtime.StatefulNode;
import pipeline.support.values.Values;

/** A node that pairs the two sides of {@link Ports#sides} by key. */
public abstract class JoinNode extends StatefulNode {
  /** Whose records come out even with no partner: nobody's, the left side's, or both sides'. The last two make no pairs. */
  public enum Kind { INNER, LEFT, OUTER, SEMI, ANTI }

  private static final byte[] OPEN = ascii("{\"left\":");
  private static final byte[] BETWEEN = ascii(",\"right\":");
  private static final byte[] NULL = ascii("null");

  final JoinWatch watch = new JoinWatch(meter);
  final Kind kind;
  Predicate<Event> condition;

  private Expression leftKey;
  private Expression rightKey;

  JoinNode(App app, String name, String fingerprint, Kind kind) {
    super(app, name, fingerprint);
    this.kind = kind;
  }

  /** Without this, a left record goes by its own key. */
  public JoinNode leftKey(Expression expression) {
    leftKey = expression;
    return this;
  }

  public JoinNode rightKey(Expression expression) {
    rightKey = expression;
    return this;
  }

  /** A further condition for a pair, over its fields "left" and "right". */
  public JoinNode where(Predicate<Event> pairCondition) {
    condition = pairCondition;
    return this;
  }

  @Override
  protected Group groupOf(Event event) {
    Expression key = isLeft(event) ? leftKey : rightKey;
    return Group.of(key == null ? event.key : Values.toKey(key.of(event)));
  }

  static boolean isLeft(Event event) {
    return event.port == Event.Port.LEFT;
  }

  boolean hasKey(boolean isLeft) {
    return (isLeft ? leftKey : rightKey) != null;
  }

  boolean keeps(boolean isLeft) {
    return kind == Kind.OUTER || kind == Kind.LEFT && isLeft;
  }

  /** Whether it lets a left record through as it is, if that has a partner or if it has none. */
  boolean filtersLeft() {
    return kind == Kind.SEMI || kind == Kind.ANTI;
  }

  /** Whether two records of one key are partners. */
  boolean passes(String key, long time, byte[] left, byte[] right) {
    if (condition == null || condition.test(pair(key, time, null, left, right))) return true;
    watch.refused();
    return false;
  }

  /**
   * {@code {"left": ..., "right": ...}}, put together from the sides' JSON without decoding it.
   *
   * @param origin that of the record whose arrival gives this result, and whose headers it passes on, or null
   */
  static Event pair(String key, long time, Event.Origin origin, byte[] leftOrNull, byte[] rightOrNull) {
    byte[] left = leftOrNull == null ? NULL : leftOrNull;
    byte[] right = rightOrNull == null ? NULL : rightOrNull;
    ByteBuffer json = ByteBuffer.allocate(OPEN.length + left.length + BETWEEN.length + right.length + 1);
    json.put(OPEN).put(left).put(BETWEEN).put(right).put((byte) '}');
    Event pair = Event.ofJson(key, time, json.array(), Set.of());
    pair.origin = origin;
    return pair;
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}

package pipeline.support;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiPredicate;

/** The running state of one aggregate in one window. */
interface Accumulator {
  /** Never called with null. */
  void add(Object value, long time);

  /** Takes in another of the same class, which stays as it is. */
  void merge(Accumulator other);

  Object result();

  void write(Binary out);

  void read(ByteBuffer in);

  final class Count implements Accumulator {
    private long count;

    @Override public void add(Object value, long time) { count++; }
    @Override public void merge(Accumulator other) { count += ((Count) other).count; }
    @Override public Object result() { return (double) count; }
    @Override public void write(Binary out) { out.whole(count); }
    @Override public void read(ByteBuffer in) { count = in.getLong(); }
  }

  class Sum implements Accumulator {
    double total;
    long count;

    @Override
    public void add(Object value, long time) {
      if (!(value instanceof Number number)) return;
      total += number.doubleValue();
      count++;
    }

    @Override
    public void merge(Accumulator other) {
      total += ((Sum) other).total;
      count += ((Sum) other).count;
    }

    @Override public Object result() { return Values.finite(total); }
    @Override public void write(Binary out) { out.real(total).whole(count); }

    @Override
    public void read(ByteBuffer in) {
      total = in.getDouble();
      count = in.getLong();
    }
  }

  final class Average extends Sum {
    @Override public Object result() { return Values.finite(total / count); }
  }

  final class Extreme implements Accumulator {
    private final BiPredicate<Object, Object> beats;
    private Object best;

    Extreme(BiPredicate<Object, Object> beats) {
      this.beats = beats;
    }

    @Override
    public void add(Object value, long time) {
      if (value instanceof Number && (best == null || beats.test(value, best))) best = value;
    }

    @Override public void merge(Accumulator other) { add(((Extreme) other).best, 0); }
    @Override public Object result() { return best; }
    @Override public void write(Binary out) { out.value(best); }
    @Override public void read(ByteBuffer in) { best = Binary.readValue(in); }
  }

  final class Distinct implements Accumulator {
    private final Set<String> seen = new HashSet<>();

    @Override
    public void add(Object value, long time) {
      // 1e20 equals the integer with those digits.
      boolean isHuge = value instanceof Double number && Math.abs(number) > Values.MAX_SAFE_INTEGER;
      seen.add(isHuge ? new BigDecimal((Double) value).toPlainString() : JsonText.canonical(value));
    }

    @Override public void merge(Accumulator other) { seen.addAll(((Distinct) other).seen); }
    @Override public Object result() { return (double) seen.size(); }

    @Override
    public void write(Binary out) {
      out.size(seen.size());
      seen.forEach(out::text);
    }

    @Override
    public void read(ByteBuffer in) {
      for (int left = in.getInt(); left > 0; left--) seen.add(Binary.readText(in));
    }
  }

  /** The value with the lowest or the highest timestamp. On a tie, the earlier or the later arrival. */
  final class ByTime implements Accumulator {
    private final boolean earliest;
    private Object held;
    private long heldTime;

    ByTime(boolean earliest) {
      this.earliest = earliest;
    }

    @Override
    public void add(Object value, long time) {
      if (held != null && (earliest ? time >= heldTime : time < heldTime)) return;
      held = value;
      heldTime = time;
    }

    @Override
    public void merge(Accumulator other) {
      if (other instanceof ByTime theirs && theirs.held != null) add(theirs.held, theirs.heldTime);
    }

    @Override public Object result() { return held; }
    @Override public void write(Binary out) { out.value(held).whole(heldTime); }

    @Override
    public void read(ByteBuffer in) {
      held = Binary.readValue(in);
      heldTime = in.getLong();
    }
  }
}

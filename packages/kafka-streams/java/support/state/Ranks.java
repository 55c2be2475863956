package pipeline.support.state;

import java.math.BigDecimal;
import pipeline.support.values.Decimals;

/** Parts of keys that sort as values do: numbers by all their digits, then text, then null and all else as equals. */
public final class Ranks {
  /** A part of its own that sorts in front of any value's. */
  public static final int FIRST = 0;

  private static final int NUMBER = 1;
  private static final int TEXT = 2;
  private static final int OTHER = 3;

  private Ranks() {}

  /** No such part begins another, so more can follow it. Descending turns only each kind's own order round. */
  public static Binary write(Binary out, Object value, boolean descending) {
    if (value instanceof String text) return out.tag(TEXT).raw(turned(new Binary().name(text).toArray(), descending));
    if (!(value instanceof Number number)) return out.tag(OTHER);
    BigDecimal exact = Decimals.toExact(number).stripTrailingZeros();
    int sign = descending ? -exact.signum() : exact.signum();
    out.tag(NUMBER).tag(sign + 1);
    if (sign == 0) return out;
    Binary size = new Binary().ordered(Decimals.exponentOf(exact)).name(exact.unscaledValue().abs().toString());
    return out.raw(turned(size.toArray(), sign < 0));
  }

  private static byte[] turned(byte[] bytes, boolean turns) {
    for (int i = 0; turns && i < bytes.length; i++) bytes[i] ^= -1;
    return bytes;
  }
}

package pipeline.support;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.DoubleUnaryOperator;

/** The number functions of expressions. StrictMath gives the same digits on every machine. */
public final class Numbers {
  private Numbers() {}

  public static Object abs(Object value) {
    if (!(value instanceof Number)) return null;
    return Values.less(value, 0.0) ? Values.negate(value) : value;
  }

  public static Object floor(Object value) {
    return value instanceof BigInteger ? value : apply(value, Math::floor);
  }

  public static Object ceil(Object value) {
    return value instanceof BigInteger ? value : apply(value, Math::ceil);
  }

  public static Object round(Object value) {
    return round(value, 0.0);
  }

  /** Rounds the number as it is written, so 1.005 gives 1.01. A half goes away from zero. */
  public static Object round(Object value, Object digits) {
    if (!Values.isWhole(digits) || (Double) digits < 0 || (Double) digits > 15) return null;
    int places = ((Double) digits).intValue();
    return value instanceof BigInteger ? value : apply(value, number -> {
      double scaled = shift(Math.abs(number), places);
      return scaled >= 0x1p52 ? number : Math.signum(number) * shift(Math.round(scaled), -places);
    });
  }

  public static Object sqrt(Object value) {
    return apply(value, Math::sqrt);
  }

  public static Object exp(Object value) {
    return apply(value, StrictMath::exp);
  }

  public static Object ln(Object value) {
    return apply(value, StrictMath::log);
  }

  public static Object log10(Object value) {
    return apply(value, StrictMath::log10);
  }

  public static Object pow(Object base, Object exponent) {
    return exponent instanceof Number power ? apply(base, x -> StrictMath.pow(x, power.doubleValue())) : null;
  }

  public static Object min(Object... values) {
    return best(values, Values::less);
  }

  public static Object max(Object... values) {
    return best(values, Values::greater);
  }

  private static Object best(Object[] values, BiPredicate<Object, Object> beats) {
    Object best = null;
    for (Object value : values) {
      for (Object item : value instanceof List<?> list ? list : Values.list(value)) {
        if (item instanceof Number && (best == null || beats.test(item, best))) best = item;
      }
    }
    return best;
  }

  private static double shift(double number, int places) {
    return places == 0 ? number : new BigDecimal(JsonText.number(number)).scaleByPowerOfTen(places).doubleValue();
  }

  private static Object apply(Object value, DoubleUnaryOperator function) {
    return value instanceof Number number ? Values.finite(function.applyAsDouble(number.doubleValue())) : null;
  }
}

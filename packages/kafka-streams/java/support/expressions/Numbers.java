package pipeline.support.expressions;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import pipeline.support.values.Decimals;
import pipeline.support.values.ShortDecimals;
import pipeline.support.values.Values;

/** The number functions of expressions. StrictMath gives the same digits on every machine. */
public final class Numbers {
  private static final double[] POWERS_OF_TEN = DoubleStream.iterate(1, power -> power * 10).limit(16).toArray();

  private Numbers() {}

  public static Object abs(Object value) {
    if (!(value instanceof Number)) return null;
    return Values.less(value, 0.0) ? Values.negate(value) : value;
  }

  public static Object floor(Object value) {
    return value instanceof Double number ? (Object) Math.floor(number) : toPlaces(value, 0, RoundingMode.FLOOR);
  }

  public static Object ceil(Object value) {
    return value instanceof Double number ? (Object) Math.ceil(number) : toPlaces(value, 0, RoundingMode.CEILING);
  }

  public static Object round(Object value) {
    return round(value, 0.0);
  }

  /** A half goes away from zero, so 1.005 gives 1.01. */
  public static Object round(Object value, Object digits) {
    if (!Values.isWhole(digits) || (Double) digits < 0 || (Double) digits > 15) return null;
    int places = ((Double) digits).intValue();
    if (value instanceof Double number) {
      double rounded = number == Math.rint(number) ? number : ShortDecimals.rounded(number, POWERS_OF_TEN[places]);
      if (!Double.isNaN(rounded)) return rounded;
    }
    return toPlaces(value, places, RoundingMode.HALF_UP);
  }

  public static Object trunc(Object value) {
    return Values.less(value, 0.0) ? ceil(value) : floor(value);
  }

  public static Object sign(Object value) {
    return value instanceof Number ? (Object) (Math.signum(Values.order(value, 0.0)) + 0.0) : null;
  }

  public static Object div(Object x, Object y) {
    if (!(x instanceof Number a && y instanceof Number b) || Values.equal(b, 0.0)) return null;
    if (Values.isWhole(a) && Values.isWhole(b)) return (double) (a.longValue() / b.longValue());
    return Decimals.toResult(Decimals.toExact(a).divide(Decimals.toExact(b), 0, RoundingMode.DOWN));
  }

  public static Object formatNumber(Object value) {
    return value instanceof Number number ? Decimals.toExact(number).stripTrailingZeros().toPlainString() : null;
  }

  public static Object formatNumber(Object value, Object digits) {
    if (!(value instanceof Number number) || !Values.isWhole(digits)) return null;
    int places = ((Double) digits).intValue();
    if (places < 0 || places > 100) return null;
    return Decimals.toExact(number).setScale(places, RoundingMode.HALF_UP).toPlainString();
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

  private static Object toPlaces(Object value, int places, RoundingMode mode) {
    if (!(value instanceof Number number)) return null;
    BigDecimal exact = Decimals.toExact(number);
    return exact.scale() <= places ? number : Decimals.fromExact(exact.setScale(places, mode));
  }

  private static Object apply(Object value, DoubleUnaryOperator function) {
    return value instanceof Number number ? Values.finite(function.applyAsDouble(number.doubleValue())) : null;
  }
}

package pipeline.support.aggregates;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import pipeline.support.state.Binary;
import pipeline.support.values.Decimals;
import pipeline.support.values.ShortDecimals;
import pipeline.support.values.Values;

/** The sample standard deviation. The sums are exact, so nothing cancels when the numbers lie far from zero. */
final class Deviation implements Accumulator {
  private final Sum sum = new Sum(Sum.Gives.TOTAL);
  private final Sum squares = new Sum(Sum.Gives.TOTAL);

  @Override
  public void add(Object value, Member member) {
    sum.add(value, member);
    squares.add(square(value), member);
  }

  @Override
  public void remove(Object value, Member member) {
    sum.remove(value, member);
    squares.remove(square(value), member);
  }

  @Override
  public void merge(Accumulator other) {
    sum.merge(((Deviation) other).sum);
    squares.merge(((Deviation) other).squares);
  }

  @Override
  public Object result() {
    long count = sum.count();
    if (count < 2) return null;
    BigDecimal spread = squares.exact().multiply(BigDecimal.valueOf(count)).subtract(sum.exact().pow(2));
    // A variance can be out of a double's range where its root is not.
    long exponent = spread.signum() == 0 ? 0 : Decimals.exponentOf(spread);
    int half = Math.abs(exponent) > 250 ? (int) exponent / 2 : 0;
    double root = Math.sqrt(toDouble(spread.scaleByPowerOfTen(-2 * half)) / ((double) count * (count - 1)));
    return Values.finite(half == 0 ? root : toDouble(Decimals.toExact(root).scaleByPowerOfTen(half)));
  }

  @Override
  public void write(Binary out) {
    sum.write(out);
    squares.write(out);
  }

  @Override
  public void read(ByteBuffer in) {
    sum.read(in);
    squares.read(in);
  }

  private static Number square(Object value) {
    if (!(value instanceof Number number)) return null;
    double square = number instanceof Double plain ? ShortDecimals.product(plain, plain) : Double.NaN;
    return Double.isNaN(square) ? Decimals.toExact(number).pow(2) : (Number) square;
  }

  /** Before Java 21, {@code BigDecimal.doubleValue} doesn't always give the nearest. */
  private static double toDouble(BigDecimal number) {
    return Double.parseDouble(number.toString());
  }
}

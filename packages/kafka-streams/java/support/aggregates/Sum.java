package pipeline.support.aggregates;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import pipeline.support.state.Binary;
import pipeline.support.values.Decimals;
import pipeline.support.values.ShortDecimals;

/**
 * The total keeps all its digits, and only the result is rounded. So the order of the terms plays no part, and adding
 * a term's negative takes it back out.
 */
final class Sum implements Accumulator {
  /** The total while it is short, and NaN from then on. */
  private double total;
  private BigDecimal longTotal;
  private final Gives gives;
  private long count;

  enum Gives { TOTAL, TOTAL_OR_NULL, MEAN }

  Sum(Gives gives) {
    this.gives = gives;
  }

  @Override
  public void add(Object value, Member member) {
    if (!(value instanceof Number term)) return;
    addTerm(term);
    count++;
  }

  @Override
  public void remove(Object value, Member member) {
    if (!(value instanceof Number term)) return;
    addTerm(Decimals.negated(term));
    count--;
  }

  @Override
  public void merge(Accumulator other) {
    Sum theirs = (Sum) other;
    addTerm(theirs.longTotal == null ? (Number) theirs.total : theirs.longTotal);
    count += theirs.count;
  }

  @Override
  public Object result() {
    if (count == 0 && gives == Gives.TOTAL_OR_NULL) return null;
    Number sum = longTotal == null ? (Number) total : Decimals.toResult(longTotal);
    return gives == Gives.MEAN && sum != null ? Decimals.divide(sum, (double) count) : sum;
  }

  @Override
  public void write(Binary out) {
    out.real(total).whole(count);
    if (longTotal != null) out.size(longTotal.scale()).bytes(longTotal.unscaledValue().toByteArray());
  }

  @Override
  public void read(ByteBuffer in) {
    total = in.getDouble();
    count = in.getLong();
    if (!Double.isNaN(total)) return;
    int scale = in.getInt();
    longTotal = new BigDecimal(new BigInteger(Binary.readBytes(in)), scale);
  }

  /** Format 1 added doubles, so a fraction's digits past the 15th are noise. A sum that overflowed stays null. */
  @Override
  public void readFormat1(ByteBuffer in) {
    double rough = in.getDouble();
    count = in.getLong();
    if (!Double.isFinite(rough)) addTerm(BigDecimal.ONE.scaleByPowerOfTen(400));
    else if (Math.abs(rough) >= 1e13) total = rough;
    else total = new BigDecimal(rough, new MathContext(Decimals.DOUBLE_DIGITS)).doubleValue();
  }

  long count() {
    return count;
  }

  BigDecimal exact() {
    return longTotal == null ? Decimals.toExact(total) : longTotal;
  }

  private void addTerm(Number term) {
    double sum = term instanceof Double number ? ShortDecimals.sum(total, number) : Double.NaN;
    if (Double.isNaN(sum)) longTotal = exact().add(Decimals.toExact(term));
    total = sum;
  }
}

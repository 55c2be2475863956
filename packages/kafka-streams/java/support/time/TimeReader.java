package pipeline.support.time;

import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/** Turns what a source's time expression gives into a timestamp, and settles once what the data leaves open. */
public final class TimeReader {
  /** How many records to search for a date that settles whether the day or the month comes first. */
  public static final int MAX_LOOK_AHEAD = 500_000;

  private static final double LATEST = 8.64e15;
  private static final Pattern DECIMAL = Pattern.compile("-?\\d++(?:\\.\\d++)?");

  public ZoneId zone = ZoneId.of("UTC");
  public DatePattern pattern;
  public Integer year;

  /** "s", "ms", "us" or "ns". Null until the first number decides it. */
  private volatile String unit;
  /** Given what is guessed, and a guess or null: the first guess that any instance has made, or null. */
  public BinaryOperator<String> settling = (what, guess) -> guess;
  private boolean unitIsGiven;
  private boolean sawEitherOrder;
  private volatile DateSpellings.Order order;

  public void setUnit(String given) {
    unit = given;
    unitIsGiven = true;
  }

  /** Goes on from the {@link #guesses} of an earlier process, or from none. */
  public void assume(Object guesses) {
    unit = (String) Values.member(guesses, "unit");
    Object dateOrder = Values.member(guesses, "dateOrder");
    if (dateOrder != null) order = dateOrder.equals("day-first") ? DateSpellings.Order.DAY_FIRST : DateSpellings.Order.MONTH_FIRST;
  }

  /** What the data has settled so far. */
  public Map<String, Object> guesses() {
    String dateOrder = order == null ? null : order == DateSpellings.Order.DAY_FIRST ? "day-first" : "month-first";
    return Json.object("unit", unitIsGiven ? null : unit, "dateOrder", dateOrder);
  }

  /**
   * Epoch milliseconds, or -1 for a time that is missing, unreadable or negative.
   *
   * @param previous the time of the record before, or -1. It settles a missing year, and an hour that the clocks repeat.
   */
  public long read(Object value, long previous) {
    double time = convert(value, previous);
    return time >= 0 && time <= LATEST ? (long) time : -1;
  }

  /** Like {@link #read}, but no other value has a say in what this one means, and it may be before 1970. Null if it is no time. */
  public synchronized Double readAlone(Object value) {
    order = null;
    double time = convert(value, -1);
    return Math.abs(time) <= LATEST ? (Double) time : null;
  }

  /** Whether dates were seen that could have the day or the month first, and none that settles it. */
  public boolean isUndecided() {
    return sawEitherOrder && order == null;
  }

  private void learn(String text, DateParts.Context context) {
    DateSpellings.Order evidence = DateSpellings.orderOf(text, context);
    if (evidence == null) return;
    sawEitherOrder |= evidence == DateSpellings.Order.EITHER;
    String settled = settling.apply("dateOrder", evidence == DateSpellings.Order.EITHER ? null : evidence.name());
    if (settled != null) order = DateSpellings.Order.valueOf(settled);
  }

  /** Why {@link #read} gave -1. */
  public String explain(Object value) {
    if (value == null) return "The time is missing.";
    String shown = JsonText.of(value);
    if (shown.length() > 80) shown = shown.substring(0, 80) + "...";
    if (convert(value, -1) < 0) return "The time " + shown + " is before 1970.";
    if (pattern != null) return shown + " doesn't fit the timeFormat.";
    if (value instanceof Number) return shown + " is too large for a time. Set timeUnit.";
    if (year == null && value instanceof String text && DateSpellings.lacksYear(text)) {
      return shown + " has no year. Set the source's year to that of the first record.";
    }
    return shown + " is not a date in a usual spelling, or leaves day and month open. Set timeFormat.";
  }

  private double convert(Object value, long previous) {
    if (!(value instanceof String || value instanceof Number)) return Double.NaN;
    if (pattern != null) return pattern.parse(Values.toKey(value), new DateParts.Context(zone, previous, year));
    if (value instanceof Number number) return fromNumber(number);
    String text = Values.strip((String) value);
    if (DECIMAL.matcher(text).matches()) {
      return Values.decimal(text) instanceof Number number ? fromNumber(number) : Double.NaN;
    }
    var context = new DateParts.Context(zone, previous, year);
    if (order == null) learn(text, context);
    return DateSpellings.read((String) value, context, order);
  }

  private double fromNumber(Number number) {
    double rough = number.doubleValue();
    // 0 is the same time in every unit, and decides none.
    if (rough == 0 || rough < 0 && unit == null) return rough;
    if (unit == null) {
      String guess = rough >= 1e9 && rough < 1e10 ? "s" : rough >= 1e15 && rough < 1e16 ? "us" : rough >= 1e18 && rough < 1e19 ? "ns" : "ms";
      unit = settling.apply("unit", guess);
    }
    // By way of microseconds, since 1700000000.123 * 1000 falls just short of a whole number.
    if (unit.equals("s")) return Math.floor(Math.round(rough * 1e6) / 1000.0);
    long perMs = unit.equals("ms") ? 1 : unit.equals("us") ? 1000 : 1_000_000;
    if (number instanceof BigInteger integer) return integer.divide(BigInteger.valueOf(perMs)).doubleValue();
    return Math.floor(rough / perMs);
  }
}

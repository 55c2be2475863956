package pipeline.support.expressions;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pipeline.support.time.DateParts;
import pipeline.support.time.DatePattern;
import pipeline.support.time.DateSpellings;
import pipeline.support.time.ZoneNames;
import pipeline.support.values.Values;

/** The date functions of expressions. A time is epoch milliseconds from the year 1000 to 9999, or date text. */
public final class Dates {
  private static final double FIRST_TIME = -30_610_224_000_000.0;
  private static final double LAST_TIME = 253_402_300_799_999.0;
  private static final double LONGEST_DURATION = 36_500 * 86_400_000.0;
  private static final Pattern DURATION = Pattern.compile(" *(?:\\d+ *|(?:\\d+(?:\\.\\d+)? ?(?:ms|min|[smhd]) *)+)");
  private static final Pattern AMOUNT = Pattern.compile("([\\d.]+) ?([a-z]*)");
  private static final Map<String, Integer> UNITS =
      Map.of("d", 86_400_000, "h", 3_600_000, "m", 60_000, "min", 60_000, "s", 1000);

  private Dates() {}

  public static Object year(Object time, String zone) {
    return part(time, zone, ChronoField.YEAR);
  }

  public static Object month(Object time, String zone) {
    return part(time, zone, ChronoField.MONTH_OF_YEAR);
  }

  public static Object day(Object time, String zone) {
    return part(time, zone, ChronoField.DAY_OF_MONTH);
  }

  public static Object dayOfWeek(Object time, String zone) {
    return part(time, zone, ChronoField.DAY_OF_WEEK);
  }

  public static Object hour(Object time, String zone) {
    return part(time, zone, ChronoField.HOUR_OF_DAY);
  }

  public static Object minute(Object time, String zone) {
    return part(time, zone, ChronoField.MINUTE_OF_HOUR);
  }

  public static Object second(Object time, String zone) {
    return part(time, zone, ChronoField.SECOND_OF_MINUTE);
  }

  public static Object formatTime(Object time, String pattern, String zone) {
    ZonedDateTime local = local(time, zone);
    return local == null ? null : DatePattern.of(pattern).format(local);
  }

  /** With a null pattern, reads the usual spellings. */
  public static Object parseTime(Object value, String pattern, String zone) {
    if (!(value instanceof String text)) return null;
    return millis(pattern == null ? text : DatePattern.of(pattern).parse(text, new DateParts.Context(zone)), zone);
  }

  /** Milliseconds, from text such as "1h30m". */
  public static Object duration(Object value) {
    if (!(value instanceof String text) || text.length() > 100 || !DURATION.matcher(text).matches()) return null;
    double total = 0;
    for (Matcher part = AMOUNT.matcher(text); part.find(); ) {
      total += Double.parseDouble(part.group(1)) * UNITS.getOrDefault(part.group(2), 1);
    }
    // 1.1 s is 1100.0000000000002 ms in doubles.
    double whole = Math.rint(total);
    return Math.abs(total - whole) < 1e-3 && whole <= LONGEST_DURATION ? (Object) whole : null;
  }

  public static Object startOf(Object time, String unit) {
    return moved(time, utc -> switch (unit) {
      case "second" -> utc.truncatedTo(ChronoUnit.SECONDS);
      case "minute" -> utc.truncatedTo(ChronoUnit.MINUTES);
      case "hour" -> utc.truncatedTo(ChronoUnit.HOURS);
      case "day" -> utc.truncatedTo(ChronoUnit.DAYS);
      case "week" -> utc.truncatedTo(ChronoUnit.DAYS).with(DayOfWeek.MONDAY);
      case "month" -> utc.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
      case "quarter" -> utc.truncatedTo(ChronoUnit.DAYS).with(IsoFields.DAY_OF_QUARTER, 1);
      default -> utc.truncatedTo(ChronoUnit.DAYS).withDayOfYear(1);
    });
  }

  public static Object addMonths(Object time, Object count) {
    // Any more would leave the years that a time can have, and plusMonths may throw.
    if (!Values.isWhole(count) || Math.abs((Double) count) > 12 * 10_000) return null;
    return moved(time, utc -> utc.plusMonths(((Double) count).longValue()));
  }

  public static Object toLocalTime(Object time, String zone) {
    return moved(time, utc -> utc.withZoneSameInstant(ZoneNames.zoneNamed(zone)).withZoneSameLocal(ZoneOffset.UTC));
  }

  public static Object fromLocalTime(Object time, String zone) {
    return moved(time, utc -> utc.withZoneSameLocal(ZoneNames.zoneNamed(zone)).withLaterOffsetAtOverlap());
  }

  private static Object moved(Object time, UnaryOperator<ZonedDateTime> move) {
    ZonedDateTime utc = local(time, "UTC");
    return utc == null ? null : millis((double) move.apply(utc).toInstant().toEpochMilli(), "UTC");
  }

  private static Object part(Object time, String zone, ChronoField field) {
    ZonedDateTime local = local(time, zone);
    return local == null ? null : (Object) (double) local.get(field);
  }

  private static ZonedDateTime local(Object time, String zone) {
    Double millis = millis(time, zone);
    return millis == null ? null : Instant.ofEpochMilli(millis.longValue()).atZone(ZoneNames.zoneNamed(zone));
  }

  private static Double millis(Object value, String zone) {
    Object time = value instanceof String text ? DateSpellings.read(text, new DateParts.Context(zone), null) : value;
    double number = time instanceof Number given ? given.doubleValue() : Double.NaN;
    return number >= FIRST_TIME && number <= LAST_TIME ? (Double) Math.floor(number) : null;
  }
}

package pipeline.support.operators.source;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import pipeline.support.expressions.Convert;
import pipeline.support.records.Event;
import pipeline.support.time.DatePattern;
import pipeline.support.time.TimeReader;
import pipeline.support.time.ZoneNames;
import pipeline.support.values.Decimals;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/** Reads a source's values as their columns' declared types. One that doesn't fit throws an IllegalArgumentException. */
public final class Columns {
  public enum Type {
    TEXT("text"), INTEGER("a whole number"), NUMBER("a number"), BOOLEAN("a boolean"), TIMESTAMP("a timestamp"), DATE("a date"), JSON("JSON");

    final String noun;

    Type(String noun) {
      this.noun = noun;
    }
  }

  private record Column(String name, Type type) {}

  /** One format seldom suits all columns, so date text that doesn't fit it may still be in a usual spelling. */
  private record Times(TimeReader own, TimeReader usual) {
    Double read(Object value) {
      Double time = own.readAlone(value);
      if (time == null && own.pattern != null && toNumber(value) == MISFIT) time = usual.readAlone(value);
      // Microseconds that are taken for milliseconds lie where no function could show them.
      return time != null && time >= YEAR_1000_MS && time < YEAR_10000_MS ? time : null;
    }
  }

  private static final Object MISFIT = new Object();
  private static final double YEAR_1000_MS = -30_610_224_000_000.0;
  private static final double YEAR_10000_MS = 253_402_300_800_000.0;
  private static final double DAY_MS = 86_400_000;
  private static final int SHOWN_LENGTH = 80;
  private static final Pattern WITH_TIME_OF_DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d");

  private final List<Column> columns = new ArrayList<>();
  private final Times inZone;
  private final Times inUtc;
  private boolean areCells;

  /** How timestamps and dates are written. The format and the year may be null. */
  public Columns(String unit, String zone, String format, Integer year) {
    inZone = new Times(reader(unit, zone, format, year), reader(unit, zone, null, year));
    inUtc = new Times(reader(unit, "UTC", format, year), reader(unit, "UTC", null, year));
  }

  public Columns add(String name, Type type) {
    columns.add(new Column(name, type));
    return this;
  }

  /** The records are rows of a file such as CSV, where JSON is written as text. */
  public Columns ofCells() {
    areCells = true;
    return this;
  }

  /** A record that has its types already stays as it is, and only its columns are decoded. */
  Event read(Event event) {
    if (!areCells && fits(event)) return event;
    Object row = row(event.value(), false);
    if (row == event.value()) return event;
    Event typed = event.withValue(row);
    typed.isUncounted = event.isUncounted;
    return typed;
  }

  /** Gives the value itself if nothing changes. A tombstone stays one. */
  Object row(Object value, boolean keepsMisfits) {
    if (!(value instanceof Map<?, ?> fields)) {
      if (value == null || keepsMisfits) return value;
      throw new IllegalArgumentException("The record is no object, so it has no columns.");
    }
    Map<Object, Object> row = null;
    for (Column column : columns) {
      Object field = fieldOf(fields, column.name);
      Object given = fields.get(field);
      Object read = given == null ? null : convert(column.type, given);
      if (read == MISFIT && keepsMisfits) continue;
      if (read == MISFIT) throw misfit(column, given);
      // Expressions find a cell under any spelling, and any other field only under the one that they have.
      Object target = areCells ? field : column.name;
      if (given == null || read == given && target.equals(field)) continue;
      if (row == null) row = new LinkedHashMap<>(fields);
      row.put(target, read);
    }
    return row == null ? value : row;
  }

  /** A column that is null may be there in another letter case. */
  private boolean fits(Event event) {
    for (Column column : columns) {
      Object given = event.field(column.name);
      if (given == null || convert(column.type, given) != given) return false;
    }
    return true;
  }

  /** The name, or else the field that differs from it only in letter case, unless that is a column of its own. */
  private Object fieldOf(Map<?, ?> fields, String name) {
    if (fields.containsKey(name)) return name;
    String folded = Values.strip(name).toLowerCase(Locale.ROOT);
    for (Object field : fields.keySet()) {
      if (((String) field).toLowerCase(Locale.ROOT).equals(folded)) return columns.stream().anyMatch(column -> column.name.equals(field)) ? name : field;
    }
    return name;
  }

  /** Gives the value itself if that has the type already. */
  private Object convert(Type type, Object value) {
    if (type == Type.TEXT) return Values.toKey(value);
    if (type == Type.JSON && !areCells) return value;
    if (value instanceof String text && Values.strip(text).isEmpty()) return null;
    return switch (type) {
      case INTEGER -> toNumber(value) instanceof Number number && isWhole(number) ? number : MISFIT;
      case NUMBER -> toNumber(value);
      case BOOLEAN -> value instanceof Boolean ? value : toBoolean(value);
      case TIMESTAMP -> asTime(inZone.read(value), value);
      case DATE -> asTime(dayOf(value), value);
      default -> value instanceof String text ? fromJsonText(text) : value;
    };
  }

  private static Object toNumber(Object value) {
    Object number = value instanceof Boolean ? null : Convert.toNumber(value);
    return number == null ? MISFIT : number;
  }

  private static boolean isWhole(Number number) {
    return number instanceof Double plain ? plain == Math.rint(plain) : Decimals.toExact(number).stripTrailingZeros().scale() <= 0;
  }

  private static Object toBoolean(Object value) {
    return switch (Values.strip(Values.toKey(value)).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "1" -> Boolean.TRUE;
      case "false", "f", "no", "0" -> Boolean.FALSE;
      default -> MISFIT;
    };
  }

  private static Object fromJsonText(String text) {
    Object value = Convert.parseJson(text);
    return value == null && !Values.strip(text).equals("null") ? MISFIT : value;
  }

  /** The day of "2025-01-06T23:00-05:00" is the one that it names, though in UTC the next has begun. */
  private Double dayOf(Object value) {
    boolean isCut = inUtc.own.pattern == null && value instanceof String text && WITH_TIME_OF_DAY.matcher(text).lookingAt();
    Double time = inUtc.read(isCut ? ((String) value).substring(0, 10) : value);
    return time == null ? null : (Double) (Math.floor(time / DAY_MS) * DAY_MS);
  }

  private static Object asTime(Double time, Object given) {
    return time == null ? MISFIT : time.equals(given) ? given : time;
  }

  private static IllegalArgumentException misfit(Column column, Object given) {
    String shown = JsonText.of(given);
    if (shown.length() > SHOWN_LENGTH) shown = shown.substring(0, SHOWN_LENGTH) + "...";
    String remedy = column.type == Type.TIMESTAMP || column.type == Type.DATE ? " For an unusual date, set timeFormat, and for a number its timeUnit." : "";
    return new IllegalArgumentException(
        "The column " + JsonText.of(column.name) + " holds " + shown + ", which is not " + column.type.noun + "." + remedy);
  }

  private static TimeReader reader(String unit, String zone, String format, Integer year) {
    TimeReader reader = new TimeReader();
    reader.setUnit(unit);
    reader.zone = ZoneNames.zoneNamed(zone);
    reader.pattern = format == null ? null : DatePattern.of(format);
    reader.year = year;
    return reader;
  }
}

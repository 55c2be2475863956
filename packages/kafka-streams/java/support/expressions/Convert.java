package pipeline.support.expressions;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/** The functions of expressions that turn one type into another. */
public final class Convert {
  private static final Pattern DECIMAL = Pattern.compile("[-+]?(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?");
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,100}");
  private static final int MAX_NESTING = 200;

  private Convert() {}

  public static Object toNumber(Object value) {
    if (value instanceof Boolean truth) return truth ? 1.0 : 0.0;
    if (!(value instanceof String text)) return value instanceof Number ? value : null;
    String digits = Values.strip(text);
    return DECIMAL.matcher(digits).matches() ? Values.decimal(digits) : null;
  }

  public static Object toInteger(Object value, Object bits) {
    if (!(value instanceof Number || value instanceof String) || !Values.isWhole(bits) || (Double) bits > 64) return null;
    String digits = Values.strip(Values.toKey(value));
    if (!INTEGER.matcher(digits).matches()) return null;
    BigInteger integer = new BigInteger(digits);
    return integer.bitLength() < (Double) bits ? Values.integer(integer) : null;
  }

  public static Object toText(Object value) {
    return value == null ? null : Values.bounded(Values.toKey(value));
  }

  public static Object toBoolean(Object value) {
    if (value == null) return null;
    return switch (Values.strip(Values.toKey(value)).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> Boolean.TRUE;
      case "false", "no", "0" -> Boolean.FALSE;
      default -> null;
    };
  }

  public static Object parseJson(Object value) {
    // Jackson would skip a byte order mark, which JSON doesn't allow.
    if (!(value instanceof String text) || text.startsWith("\uFEFF")) return null;
    try {
      Object parsed = Json.parse(text);
      return nesting(parsed) > MAX_NESTING ? null : parsed;
    } catch (IllegalArgumentException notJson) {
      return null;
    }
  }

  public static Object toJson(Object value) {
    return Values.bounded(JsonText.canonical(value));
  }

  public static Object typeOf(Object value) {
    if (value == null) return "null";
    if (value instanceof Boolean) return "boolean";
    if (value instanceof Number) return "number";
    if (value instanceof String) return "text";
    return value instanceof List ? "list" : "object";
  }

  public static Object keys(Object value) {
    return value instanceof Map<?, ?> object ? object.keySet().stream().sorted().toList() : null;
  }

  /** The node's Watch does the counting. */
  public static Object invalid(Object reason, Object value) {
    return null;
  }

  private static int nesting(Object value) {
    var parts = value instanceof Map<?, ?> object ? object.values() : value instanceof List<?> list ? list : null;
    return parts == null ? 0 : 1 + parts.stream().mapToInt(Convert::nesting).max().orElse(0);
  }
}

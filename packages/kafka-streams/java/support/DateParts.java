package pipeline.support;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What has been read from date text, and the instant that it stands for. */
final class DateParts {
  private static final Pattern OFFSET = Pattern.compile("(?:gmt|utc)?([-+])(\\d\\d?)(?::?([0-5]\\d))?");
  private static final Map<String, String> REGIONS = new HashMap<>(ZoneId.SHORT_IDS);
  private static final Map<String, Integer> ABBREVIATIONS = new HashMap<>();

  static {
    new HashMap<>(REGIONS).forEach((name, id) -> REGIONS.put(name.toLowerCase(Locale.ROOT), id));
    for (String id : ZoneId.getAvailableZoneIds()) REGIONS.put(id.toLowerCase(Locale.ROOT), id);
    String hours = "z 0 ut 0 utc 0 gmt 0 wet 0 west 1 cet 1 cest 2 eet 2 eest 3 jst 9"
        + " est -5 edt -4 cst -6 cdt -5 mst -7 mdt -6 pst -8 pdt -7";
    String[] words = hours.split(" ");
    for (int i = 0; i < words.length; i += 2) ABBREVIATIONS.put(words[i], Integer.valueOf(words[i + 1]));
  }

  int year;
  int month = 1;
  int day = 1;
  Integer dayOfYear;
  int hour;
  /** "am" or "pm" in any case, or its first letter. */
  String half;
  int minute;
  int second;
  String fraction = "";
  String zone;

  /** An IANA name in any letter case. */
  static ZoneId zoneNamed(String name) {
    return ZoneId.of(REGIONS.getOrDefault(name.toLowerCase(Locale.ROOT), name));
  }

  /** From 1 to 12 for digits, an English name, or its first three or more letters; otherwise 0. */
  static int monthOf(String text) {
    if (Character.isDigit(text.charAt(0))) return Integer.parseInt(text);
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) return month.getValue();
    }
    return 0;
  }

  /** Epoch milliseconds, or NaN for a date that doesn't exist. 24:00:00 is the end of the day. */
  double toMillis(ZoneId defaultZone) {
    ZoneId place = zone == null ? defaultZone : readZone(zone.toLowerCase(Locale.ROOT));
    if (place == null || year < 100 || minute >= 60 || second >= 60 || half != null && hour > 12) return Double.NaN;
    int hours = half == null ? hour : hour % 12 + (Character.toLowerCase(half.charAt(0)) == 'p' ? 12 : 0);
    long millis = ((hours * 60L + minute) * 60 + second) * 1000 + Integer.parseInt(fraction + "000", 0, 3, 10);
    if (millis > 86_400_000) return Double.NaN;
    try {
      LocalDate date = dayOfYear == null ? LocalDate.of(year, month, day) : LocalDate.ofYearDay(year, dayOfYear);
      return date.atStartOfDay().plus(millis, ChronoUnit.MILLIS).atZone(place).toInstant().toEpochMilli();
    } catch (DateTimeException noSuchDate) {
      return Double.NaN;
    }
  }

  private static ZoneId readZone(String text) {
    Integer hours = ABBREVIATIONS.get(text);
    if (hours != null) return ZoneOffset.ofHours(hours);
    Matcher offset = OFFSET.matcher(text);
    if (!offset.matches()) return text.contains("/") && REGIONS.containsKey(text) ? zoneNamed(text) : null;
    int minutes = Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3) == null ? "0" : offset.group(3));
    return minutes > 18 * 60 ? null : ZoneOffset.ofTotalSeconds(minutes * (offset.group(1).equals("-") ? -60 : 60));
  }
}

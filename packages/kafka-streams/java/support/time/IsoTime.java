package pipeline.support.time;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;

/** A time in UTC, always with its milliseconds: 2026-01-06T09:30:00.000Z. */
public final class IsoTime {
  private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  private IsoTime() {}

  public static String of(long timeMs) {
    return FORMAT.format(Instant.ofEpochMilli(timeMs));
  }
}

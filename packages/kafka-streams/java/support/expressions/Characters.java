package pipeline.support.expressions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import pipeline.support.values.Values;

/** The text functions of expressions that go by Unicode characters, of which an emoji is one. */
public final class Characters {
  private Characters() {}

  public static Object charCount(Object value) {
    return value instanceof String text ? (Object) (double) text.codePointCount(0, text.length()) : null;
  }

  /** From 1, or 0. */
  public static Object position(Object value, Object part) {
    if (!(value instanceof String text && part instanceof String piece)) return null;
    int at = text.indexOf(piece);
    return at < 0 ? 0.0 : text.codePointCount(0, at) + 1.0;
  }

  public static Object slice(Object whole, Object start) {
    return slice(whole, start, Values.MAX_SAFE_INTEGER);
  }

  /** Negative positions count from the end. */
  public static Object slice(Object whole, Object start, Object end) {
    Object size = whole instanceof String ? charCount(whole) : Text.length(whole);
    if (size == null || !Values.isWhole(start) || !Values.isWhole(end)) return null;
    int from = within((Double) size, (Double) start);
    int to = Math.max(from, within((Double) size, (Double) end));
    if (!(whole instanceof String text)) return new ArrayList<Object>(((List<?>) whole).subList(from, to));
    return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
  }

  public static Object reverse(Object whole) {
    if (whole instanceof String text) return new StringBuilder(text).reverse().toString();
    if (!(whole instanceof List<?> list)) return null;
    List<Object> reversed = new ArrayList<>(list);
    Collections.reverse(reversed);
    return reversed;
  }

  public static Object repeat(Object value, Object count) {
    if (!(value instanceof String text) || !Values.isWhole(count)) return null;
    double times = Math.max(0, (Double) count);
    return text.length() * times > Values.MAX_TEXT_LENGTH ? null : text.repeat((int) times);
  }

  public static Object trimStart(Object value, Object characters) {
    if (!(value instanceof String text && characters instanceof String unwanted)) return null;
    return text.substring(text.codePoints().takeWhile(setOf(unwanted)::contains).map(Character::charCount).sum());
  }

  public static Object trimEnd(Object value, Object characters) {
    if (!(value instanceof String text && characters instanceof String listed)) return null;
    Set<Integer> unwanted = setOf(listed);
    int end = text.length();
    while (end > 0 && unwanted.contains(text.codePointBefore(end))) end = text.offsetByCodePoints(end, -1);
    return text.substring(0, end);
  }

  private static Set<Integer> setOf(String characters) {
    return characters.codePoints().boxed().collect(Collectors.toSet());
  }

  private static int within(double size, double position) {
    return (int) Math.max(0, Math.min(size, position < 0 ? size + position : position));
  }
}

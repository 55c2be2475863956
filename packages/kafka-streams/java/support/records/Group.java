package pipeline.support.records;

import java.util.List;
import pipeline.support.values.Values;

/**
 * What a node brings records together by.
 *
 * @param key null for a record that has none
 * @param fields the values of named groups, which become fields of the result
 */
public record Group(String key, List<Object> fields) {
  public static final Group NONE = of(null);

  public static Group of(String key) {
    return new Group(key, List.of());
  }

  /** The key is "all" for no names, the value of one unless {@link #isKeyedAsList}, and otherwise the list of the values. */
  public static Group named(List<Object> values) {
    Object key = values.isEmpty() ? "all" : values.size() == 1 && !isKeyedAsList(values.get(0)) ? values.get(0) : values;
    return new Group(Values.toKey(key), values);
  }

  /**
   * Null's key is [null], which the text [null] and a list of one null would have too. So those take the list of
   * themselves, and so in turn does whatever would have that key.
   */
  public static boolean isKeyedAsList(Object value) {
    if (!(value instanceof String text)) {
      Object inner = value;
      while (inner instanceof List<?> items && items.size() == 1) inner = items.get(0);
      return inner == null;
    }
    if (!text.startsWith("[")) return false;
    String key = "[null]";
    while (key.length() < text.length()) key = Values.toKey(List.of(key));
    return key.equals(text);
  }
}

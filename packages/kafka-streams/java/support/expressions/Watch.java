package pipeline.support.expressions;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import pipeline.support.metrics.Counter;
import pipeline.support.metrics.Meter;
import pipeline.support.records.Event;
import pipeline.support.runtime.App;
import pipeline.support.values.JsonText;
import pipeline.support.values.Type;
import pipeline.support.values.Values;

/**
 * Counts the fields that a node's expressions miss, and their operands of the wrong type. It changes no result:
 * each method gives the value that it was handed, or that the plain operator gives.
 */
public final class Watch {
  private static final int EXAMPLE_LENGTH = 40;
  private static final int NAME_LENGTH = 80;

  private final Meter meter;
  private final String input;
  /** By name, or by the list of names for a field inside another. */
  private final Map<Object, FieldWatch> fields = new ConcurrentHashMap<>();
  private final Map<List<String>, FieldWatch> rootedFields = new ConcurrentHashMap<>();
  private final Map<String, Counter> numerics = new ConcurrentHashMap<>();
  private boolean ignoreCase;

  public Watch(App app, String node) {
    this(app, node, "in");
  }

  /** For one side of a join. */
  public Watch(App app, String node, String input) {
    this.meter = app.meter(node);
    this.input = input;
  }

  /** For rows of a CSV file, whose headers match in any letter case. */
  public Watch ignoringCase() {
    ignoreCase = true;
    return this;
  }

  /** {@code a ?? b}, which leaves b alone unless it is needed. */
  public static Object orElse(Object value, Supplier<Object> otherwise) {
    return value != null ? value : otherwise.get();
  }

  /** A field of the record's value. */
  public Object field(Event event, String name) {
    Object value = ignoreCase ? event.fieldIgnoringCase(name) : event.field(name);
    FieldWatch field = fields.get(name);
    (field != null ? field : watchField(name, List.of(name))).saw(event, value);
    return value;
  }

  /** A field inside another. Each step on the way is to give an object. */
  public Object field(Event event, String... names) {
    List<String> path = Arrays.asList(names);
    Object value = ignoreCase ? event.fieldIgnoringCase(names[0]) : event.field(names[0]);
    for (int i = 1; i < names.length && value != null; i++) {
      if (!(value instanceof Map)) {
        blame(event, Counter.shortened(String.join(".", path.subList(0, i)), NAME_LENGTH), Type.of(value).word, value);
      }
      value = member(value, names[i]);
    }
    FieldWatch field = fields.get(path);
    (field != null ? field : watchField(path, path)).saw(event, value);
    return value;
  }

  /** A field that is to have this type. */
  public Object field(Event event, String name, Type type) {
    return expect(event, name, field(event, name), type);
  }

  /** The value of a path from a lambda's item, whose name is the first. */
  public Object rooted(Event event, Object item, Object value, String... names) {
    rootedFields
        .computeIfAbsent(Arrays.asList(names), path -> new FieldWatch(meter, input + " item", path, ignoreCase))
        .saw(event, value, Collections.singletonMap(names[0], item));
    return value;
  }

  /** A list whose items are to be numbers. */
  public Object numbers(Event event, String operand, Object value) {
    if (!(value instanceof List<?> items)) return expect(event, operand, value, Type.LIST);
    items.stream()
        .filter(item -> item != null && !(item instanceof Number))
        .findFirst()
        .ifPresent(item -> blame(event, operand, "mixed", item));
    return value;
  }

  /** A function of items has gone past its limits. */
  public void gaveUp(Event event) {
    meter.counter("too much work").addOnce(event);
  }

  /** An operand, named as it is written, that is to have one of these types. */
  public Object expect(Event event, String operand, Object value, Type... types) {
    if (value == null) return null;
    Type found = Type.of(value);
    for (Type type : types) {
      if (type == found) return value;
    }
    blame(event, operand, found.word, value);
    return value;
  }

  /** What min or max takes. Text is wrong only beside numbers, so both are noted. */
  public Object unmixed(Event event, String operand, Object value) {
    if (value instanceof Number) {
      Counter numeric = numerics.get(operand);
      if (numeric == null) numerics.put(operand, numeric = meter.counter(input + " numeric " + operand));
      numeric.mark();
    }
    return expect(event, operand, value, Type.NUMBER);
  }

  /** What a call of invalid is given. */
  public Object invalid(Event event, String reason, Object value) {
    if (value != null) blame(event, reason, "invalid", value);
    return value;
  }

  public Object converted(Event event, String operand, Object value, UnaryOperator<Object> conversion) {
    Object result = conversion.apply(value);
    if (result == null && value instanceof String text && !text.isEmpty()) blame(event, operand, "unreadable", text);
    return result;
  }

  /** Looks for a part in text, where it must be text too, or in a list. */
  public boolean searched(Event event, BiPredicate<Object, Object> search, Object whole, String operand, Object part) {
    if (!(whole instanceof String)) return isIn(event, operand, part, whole);
    return search.test(whole, expect(event, operand, part, Type.TEXT));
  }

  /** Looks for an item in a list, which is to hold some of its type. */
  public boolean isIn(Event event, String operand, Object item, Object list) {
    if (Values.isIn(item, list)) return true;
    if (item == null || !(list instanceof List<?> candidates)) return false;
    Type type = Type.of(item);
    boolean holdsOthers = false;
    for (Object candidate : candidates) {
      if (candidate != null && Type.of(candidate) == type) return false;
      holdsOthers |= candidate != null;
    }
    if (holdsOthers) blame(event, operand, type.word, item);
    return false;
  }

  /** A list's item by a number, or an object's field by text. */
  public Object indexed(Event event, Object whole, String operand, Object index) {
    if (whole instanceof List) expect(event, operand, index, Type.NUMBER);
    else if (whole instanceof Map) expect(event, operand, index, Type.TEXT);
    return member(whole, index);
  }

  public boolean equal(Event event, String left, Object a, String right, Object b) {
    if (a != null && b != null) {
      expectBoth(event, left, a, right, b, Type.of(a).compareTo(Type.of(b)) <= 0 ? Type.of(a) : Type.of(b));
    }
    return Values.equal(a, b);
  }

  public boolean compare(Event event, BiPredicate<Object, Object> comparison, String left, Object a, String right, Object b) {
    expectOrdered(event, left, a, right, b);
    return comparison.test(a, b);
  }

  public Object plus(Event event, String left, Object a, String right, Object b) {
    expectOrdered(event, left, a, right, b);
    return Values.plus(a, b);
  }

  private Object member(Object whole, Object at) {
    return ignoreCase ? Values.memberIgnoringCase(whole, at) : Values.member(whole, at);
  }

  private FieldWatch watchField(Object key, List<String> path) {
    return fields.computeIfAbsent(key, unused -> new FieldWatch(meter, input, path, ignoreCase));
  }

  /** Two numbers, or two texts. */
  private void expectOrdered(Event event, String left, Object a, String right, Object b) {
    if (a == null || b == null) return;
    boolean isText = (a instanceof String || b instanceof String) && !(a instanceof Number || b instanceof Number);
    expectBoth(event, left, a, right, b, isText ? Type.TEXT : Type.NUMBER);
  }

  private void expectBoth(Event event, String left, Object a, String right, Object b, Type type) {
    expect(event, left, a, type);
    expect(event, right, b, type);
  }

  private void blame(Event event, String operand, String what, Object value) {
    Counter counter = meter.counter(input + " " + what + " " + operand);
    if (counter.example == null) {
      counter.example = Counter.shortened(value instanceof String text ? text : JsonText.of(value), EXAMPLE_LENGTH);
    }
    counter.addOnce(event);
  }
}

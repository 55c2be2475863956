package pipeline.support.formats.debezium;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/**
 * One of Debezium's change events.
 *
 * @param op "insert", which a snapshot's row is too, "update", "delete" or "truncate"
 * @param before only the primary key is sure to be in it
 * @param unavailable the columns that Debezium could not read, as they had not changed. They are null in {@code after}
 * @param table such as "public.orders", or null
 * @param timeMs when it happened in the database. This and the next two are 0 if the event doesn't say
 * @param handledAtUs when Debezium handled it
 * @param lsn its place in Postgres' log
 */
public record ChangeEvent(String op, Map<String, Object> before, Map<String, Object> after, List<String> unavailable,
    boolean hasSchema, String table, double timeMs, double handledAtUs, double lsn) {

  /**
   * What a Kafka record's key says of its row.
   *
   * @param columns those of the primary key, or null for a key in any other form
   * @param value that of a single column, the list of several, or else the key as it is
   */
  public record Key(Map<String, Object> columns, Object value) {}

  /** Each row is an object or null. */
  @SuppressWarnings("unchecked")
  public ChangeEvent withRows(Object newBefore, Object newAfter) {
    return new ChangeEvent(op, (Map<String, Object>) newBefore, (Map<String, Object>) newAfter, unavailable, hasSchema, table, timeMs, handledAtUs, lsn);
  }

  private static final Map<Object, String> OPERATIONS = Map.of("r", "insert", "c", "insert", "u", "update", "d", "delete", "t", "truncate");

  private static final String PLACEHOLDER = "__debezium_unavailable_value";
  private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(StandardCharsets.UTF_8);
  private static final List<Double> PLACEHOLDER_NUMBERS = PLACEHOLDER.chars().asDoubleStream().boxed().toList();
  /** The placeholder as text, as bytes in Base64 and in hexadecimal, as a UUID, and as an hstore's JSON. */
  private static final Set<String> PLACEHOLDER_TEXTS = Set.of(
      PLACEHOLDER,
      Base64.getEncoder().encodeToString(PLACEHOLDER_BYTES),
      HexFormat.of().formatHex(PLACEHOLDER_BYTES),
      UUID.nameUUIDFromBytes(PLACEHOLDER_BYTES).toString(),
      JsonText.of(Map.of(PLACEHOLDER, PLACEHOLDER)));

  /**
   * Null for a tombstone. Throws an IllegalArgumentException for a value that is no change event.
   *
   * @param assumed the schema of a row that comes without one, or null
   */
  public static ChangeEvent read(Object value, Object assumed) {
    Object schema = schemaOf(value);
    Object payload = payloadOf(value);
    if (payload == null) return null;
    String op = OPERATIONS.get(Values.coalesce(Values.member(payload, "op"), ""));
    Object after = Values.member(payload, "after");
    if (op == null || !op.equals("delete") && !op.equals("truncate") && !(after instanceof Map)) {
      throw new IllegalArgumentException(whyNoChange(payload));
    }

    Object rowSchema = schema == null ? assumed : ConnectColumns.fieldSchemas(schema).get("after");
    Object source = Values.member(payload, "source");
    String table = Stream.of(Values.coalesce(Values.member(source, "schema"), Values.member(source, "db")), Values.member(source, "table"))
        .filter(String.class::isInstance).map(String.class::cast).collect(Collectors.joining("."));
    double handledAtMs = countIn(payload, "ts_ms");
    return new ChangeEvent(op, row(Values.member(payload, "before"), rowSchema), row(after, rowSchema), unavailableIn(after),
        schema != null, table.isEmpty() ? null : table,
        countIn(source, "ts_ms") > 0 ? countIn(source, "ts_ms") : handledAtMs,
        countIn(payload, "ts_us") > 0 ? countIn(payload, "ts_us") : handledAtMs * 1000,
        countIn(source, "lsn"));
  }

  public static Key readKey(String text, Object assumed) {
    Object key = text != null && text.startsWith("{") ? parsedOrText(text) : text;
    if (!(payloadOf(key) instanceof Map<?, ?> struct)) return new Key(null, payloadOf(key));
    Map<String, Object> columns = ConnectColumns.read(struct, Values.coalesce(schemaOf(key), assumed));
    List<Object> values = new ArrayList<>(columns.values());
    return new Key(columns, values.size() > 1 ? values : Values.member(values, 0.0));
  }

  public boolean setsRow() {
    return op.equals("insert") || op.equals("update");
  }

  /** Kafka Connect's JSON converter wraps a value with its schema, unless it is told not to. */
  private static boolean isWrapped(Object value) {
    return value instanceof Map<?, ?> object && object.containsKey("schema") && object.containsKey("payload");
  }

  private static Object schemaOf(Object value) {
    return isWrapped(value) ? Values.member(value, "schema") : null;
  }

  private static Object payloadOf(Object value) {
    return isWrapped(value) ? Values.member(value, "payload") : value;
  }

  private static String whyNoChange(Object payload) {
    Object op = Values.member(payload, "op");
    if (op == null) {
      return "This is no Debezium change event, as it has no \"op\". If the connector flattens its events with "
          + "ExtractNewRecordState, remove envelope and put a latest node behind the source.";
    }
    if (!OPERATIONS.containsKey(op)) return "This event changes no row: its \"op\" is none of r, c, u, d and t.";
    return Values.member(payload, "after") instanceof String
        ? "This event has text in \"after\", as those of MongoDB do. Only the rows of tables can be read."
        : "This insert or update has no row in \"after\".";
  }

  private static Map<String, Object> row(Object written, Object schema) {
    if (!(written instanceof Map<?, ?> columns)) return null;
    Map<Object, Object> rest = new LinkedHashMap<>(columns);
    for (String name : unavailableIn(written)) rest.put(name, null);
    return ConnectColumns.read(rest, schema);
  }

  private static List<String> unavailableIn(Object row) {
    if (!(row instanceof Map<?, ?> columns)) return List.of();
    return columns.keySet().stream().filter(name -> isPlaceholder(columns.get(name))).map(String.class::cast).toList();
  }

  private static boolean isPlaceholder(Object value) {
    if (value instanceof String text) return PLACEHOLDER_TEXTS.contains(text);
    if (!(value instanceof List<?> list)) return PLACEHOLDER.equals(Values.member(value, PLACEHOLDER));
    return list.size() == 1 ? isPlaceholder(list.get(0)) : PLACEHOLDER_NUMBERS.equals(list);
  }

  private static double countIn(Object owner, String name) {
    double count = Values.member(owner, name) instanceof Number number ? Math.floor(number.doubleValue()) : 0;
    return count > 0 && count < 0x1p63 ? count : 0;
  }

  private static Object parsedOrText(String text) {
    try {
      return Json.parse(text);
    } catch (IllegalArgumentException notJson) {
      return text;
    }
  }
}

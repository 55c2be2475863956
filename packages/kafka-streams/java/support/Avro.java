package pipeline.support;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.AvroRuntimeException;

/** Avro in the schema registry's framing: a zero byte, the schema's id, and the value. */
public final class Avro implements Format {
  private static final int FRAME_BYTES = 5;

  private final Registry registry;
  private final String ownSchema;
  private final Map<Integer, Registry.Entry> byId = new ConcurrentHashMap<>();
  private final Map<String, Registry.Entry> byTopic = new ConcurrentHashMap<>();

  /** Writes with the latest schema of the subject {@code <topic>-value}. */
  public Avro(App app) {
    this(app, null);
  }

  /** Writes with this schema, and registers it. */
  public Avro(App app, String schema) {
    registry = new Registry(app.settings);
    ownSchema = schema;
  }

  @Override
  public Event decode(byte[] bytes, Set<String> wanted) {
    if (bytes.length < FRAME_BYTES || bytes[0] != 0) {
      throw new IllegalArgumentException("The value doesn't start with a schema's id, as Avro from a registry does.");
    }
    try {
      Registry.Entry entry = byId.computeIfAbsent(ByteBuffer.wrap(bytes).getInt(1), registry::byId);
      return Event.of(null, -1, new AvroReader(bytes, FRAME_BYTES).readAll(entry.schema()));
    } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("The value doesn't fit its Avro schema: " + e, e);
    }
  }

  @Override
  public byte[] encode(Event event, String topic) {
    Registry.Entry entry = schemaFor(topic);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(ByteBuffer.allocate(FRAME_BYTES).putInt(1, entry.id()).array());
    AvroWriter.write(entry.schema(), event.value(), out);
    return out.toByteArray();
  }

  @Override
  public String name() {
    return ownSchema == null ? "avro" : "avro with its own schema";
  }

  @Override
  public void prepare(String topic) {
    schemaFor(topic);
  }

  private Registry.Entry schemaFor(String topic) {
    return byTopic.computeIfAbsent(topic + "-value", subject ->
        ownSchema == null ? registry.latest(subject) : registry.register(subject, ownSchema));
  }
}

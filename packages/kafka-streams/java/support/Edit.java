package pipeline.support;

import java.util.LinkedHashMap;
import java.util.Map;

/** Builds a record with changed fields. The record that it starts from stays as it is. */
public final class Edit {
  private final Event event;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private boolean ignoreCase;
  private boolean isObject;

  private Edit(Event event) {
    this.event = event;
    if (event.value() instanceof Map<?, ?> object) {
      isObject = true;
      object.forEach((name, value) -> fields.put((String) name, value));
    }
  }

  public static Edit of(Event event) {
    return new Edit(event);
  }

  public Edit ignoringCase() {
    ignoreCase = true;
    return this;
  }

  /** A value that is no object gives way to one that holds only what is set. */
  public Edit set(String name, Object value) {
    fields.put(spelling(name, event.value()), value);
    isObject = true;
    return this;
  }

  public Edit drop(String name) {
    fields.remove(spelling(name, fields));
    return this;
  }

  public Event done() {
    return isObject ? event.withValue(fields) : event;
  }

  private String spelling(String name, Object object) {
    return ignoreCase ? Values.matchField(object, name) : name;
  }
}

package pipeline.support;

/** Computes a JSON value from a record. */
@FunctionalInterface
public interface Expression {
  Object of(Event event);
}

package pipeline.support.records;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class GroupTest {
  @Test
  void nullSharesItsKeyWithNoTextOrList() {
    assertEquals("[null]", keyOf(null));
    assertEquals("[\"[null]\"]", keyOf("[null]"));
    assertEquals("[\"[\\\"[null]\\\"]\"]", keyOf("[\"[null]\"]"));
    assertEquals("[[null]]", keyOf(Collections.singletonList(null)));
    assertEquals("[nul]", keyOf("[nul]"));
  }

  private static String keyOf(Object value) {
    return Group.named(Collections.singletonList(value)).key();
  }
}

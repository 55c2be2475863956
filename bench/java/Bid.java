import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The fields of a bid that the jobs need, with its bytes, so that it can be forwarded without being encoded again. */
record Bid(long cents, boolean isWeb, byte[] bytes) {
  private static final JsonFactory JSON = new JsonFactory();

  /** Streams through the record, and makes no text of a value. */
  static Bid read(byte[] bytes) {
    long cents = 0;
    boolean isWeb = false;
    try (JsonParser parser = JSON.createParser(bytes)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        switch (field) {
          case "price" -> cents = centsOf(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
          case "channel" -> isWeb = isWeb(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
          default -> parser.skipChildren();
        }
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return new Bid(cents, isWeb, bytes);
  }

  /** The program knows that a price has at most two decimals, which spares it BigDecimal. */
  private static long centsOf(char[] text, int from, int length) {
    long digits = 0;
    int decimals = 0;
    for (int at = 0; at < length; at++) {
      if (text[from + at] == '.') decimals = length - at - 1;
      else digits = digits * 10 + text[from + at] - '0';
    }
    return decimals == 2 ? digits : decimals == 1 ? digits * 10 : digits * 100;
  }

  private static boolean isWeb(char[] text, int from, int length) {
    return length == 3 && text[from] == 'w' && text[from + 1] == 'e' && text[from + 2] == 'b';
  }
}

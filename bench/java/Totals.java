import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/** A count and a sum of money, stored in 16 bytes. */
record Totals(long bids, long cents) {
  static final Totals NONE = new Totals(0, 0);

  static final Serde<Totals> SERDE = Serdes.serdeFrom(
      (topic, totals) ->
          totals == null ? null : ByteBuffer.allocate(16).putLong(totals.bids).putLong(totals.cents).array(),
      (topic, bytes) ->
          bytes == null ? null : new Totals(ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(8)));

  static Totals add(Bytes key, Bid bid, Totals totals) {
    return new Totals(totals.bids + 1, totals.cents + bid.cents());
  }

  static Totals merge(Bytes key, Totals one, Totals other) {
    return new Totals(one.bids + other.bids, one.cents + other.cents);
  }

  byte[] toJson() {
    return toJsonAfter("{");
  }

  byte[] toJson(long start, long end) {
    return toJsonAfter("{\"windowStart\":" + start + ",\"windowEnd\":" + end + ",");
  }

  private byte[] toJsonAfter(String start) {
    return (start + "\"bids\":" + bids + ",\"total\":" + cents / 100 + (cents % 100 < 10 ? ".0" : ".") + cents % 100 + "}")
        .getBytes(StandardCharsets.UTF_8);
  }
}

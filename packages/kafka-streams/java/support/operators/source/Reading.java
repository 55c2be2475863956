package pipeline.support.operators.source;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import pipeline.support.records.Event;
import pipeline.support.values.Json;

/** A topic's record, decoded once for both the timestamp extractor and the processor of its {@link Source}. */
public final class Reading {
  final byte[] bytes;
  /** Set by a test drive, whose {@link #bytes} are text already: those in the file, in base64. */
  public String original;
  /** Set by a test drive, which may count its records in lines or items. */
  public String positionName;
  /** Set by a test drive that reads several files for one source. */
  public String file;
  /** See {@link Event#isUncounted}. */
  public boolean isEarly;
  Event event;
  /** Of a source with an envelope: what it gives out in place of the event. */
  List<Event> edits;
  /** The time to which it moves clocks. */
  public long clockTime;
  /** See {@link Stamp#position}. */
  public long position;
  /** Null in a test drive. */
  Lane lane;
  /** Why the record can't be used, or null. */
  public String reason;
  Map<String, Object> details;
  boolean isOutlier;

  public Reading(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Its place is added to the details. */
  Reading reject(String why, Map<String, Object> ownDetails) {
    reason = why;
    details = ownDetails;
    if (event.partition() != null) details.put("partition", event.partition());
    if (file != null) details.put("file", file);
    details.put(positionName(), event.offset());
    return this;
  }

  /** Its value is then its text. */
  Reading rejectUnreadable(String key, long time, Event.Origin origin, String message) {
    String text = bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
    event = Event.of(key, time, text);
    event.origin = origin;
    Map<String, Object> ownDetails = Json.object("message", message);
    // Bytes that are no text are kept beside it, as decoding replaces them.
    if (original != null) ownDetails.put("bytes", original);
    else if (text.contains("\ufffd")) ownDetails.put("bytes", Base64.getEncoder().encodeToString(bytes));
    return reject("unreadable", ownDetails);
  }

  /** For a record that was decoded, and is of no use all the same. Its value is then its JSON text. */
  Reading rejectDecoded(Event decoded, String key, String message) {
    event = Event.of(key, decoded.time, new String(decoded.json(), StandardCharsets.UTF_8));
    event.origin = decoded.origin;
    return reject("unreadable", Json.object("message", message));
  }

  /** As in "partition 2, offset 17". */
  String place() {
    String partition = event.partition() == null ? "" : "partition " + event.origin.partition() + ", ";
    return (file == null ? "" : "file " + file + ", ") + partition + positionName() + " " + event.origin.offset();
  }

  private String positionName() {
    return positionName != null ? positionName : event.partition() == null ? "line" : "offset";
  }
}

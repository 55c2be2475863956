package pipeline.support.operators.http;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pipeline.support.time.IsoTime;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;

/** The bodies that chat and paging services take. */
final class NoticeFormats {
  // With these, a body stays within the smallest limit of the four, which is Teams' 28 KB.
  private static final int SUMMARY_LENGTH = 1024;
  private static final int DETAILS = 12;
  private static final int DETAIL_NAME_LENGTH = 60;
  private static final int DETAIL_LENGTH = 240;
  private static final int DEDUP_KEY_LENGTH = 255;
  private static final String NEVER = "9999-12-31T00:00:00.000Z";

  private record Detail(String name, String text) {}

  private NoticeFormats() {}

  static Object bodyOf(String format, Notice notice, String routingKey) {
    return switch (format) {
      case "slack" -> slack(notice);
      case "teams" -> teams(notice);
      case "pagerduty" -> pagerDuty(notice, routingKey);
      case "alertmanager" -> alertmanager(notice);
      default -> throw new IllegalArgumentException("There is no format " + format + ".");
    };
  }

  /** Every link and mention is written in angle brackets, so none is left once those are escaped. */
  private static Object slack(Notice notice) {
    List<String> lines = new ArrayList<>(linesOf(notice));
    lines.add(0, headline(notice));
    String text = String.join("\n", lines).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return Json.object("text", text, "mrkdwn", false, "parse", "none", "unfurl_links", false, "unfurl_media", false);
  }

  /** A TextBlock or a FactSet would read Markdown, and a TextRun doesn't. */
  private static Object teams(Notice notice) {
    String color = notice.status() == null ? "Default" : notice.status().equals("firing") ? "Attention" : "Good";
    List<Object> body = new ArrayList<>(List.of(line(run(headline(notice), "weight", "Bolder", "color", color))));
    for (Detail detail : detailsOf(notice)) body.add(line(run(detail.name + ": ", "isSubtle", true), run(detail.text)));
    Object content = Json.object(
        "$schema", "http://adaptivecards.io/schemas/adaptive-card.json", "type", "AdaptiveCard", "version", "1.2", "body", body);
    Object card = Json.object("contentType", "application/vnd.microsoft.card.adaptive", "contentUrl", null, "content", content);
    return Json.object("type", "message", "attachments", List.of(card));
  }

  private static Object line(Object... runs) {
    return Json.object("type", "RichTextBlock", "inlines", List.of(runs));
  }

  /** It still works out {{DATE()}}, unless a space of no width parts the braces. */
  private static Object run(String text, Object... style) {
    return with(Json.object("type", "TextRun", "text", text.replaceAll("\\{(?=\\{)", "{\u200b")), style);
  }

  /** Events API v2. */
  private static Object pagerDuty(Notice notice, String routingKey) {
    boolean resolves = "resolved".equals(notice.status());
    var event = Json.object("routing_key", routingKey, "event_action", resolves ? "resolve" : "trigger", "dedup_key", dedupKey(notice));
    if (resolves) return event;
    Map<String, Object> details = new LinkedHashMap<>();
    for (Detail detail : detailsOf(notice)) details.put(detail.name, detail.text);
    return with(event, "payload", Json.object("summary", summaryOf(notice), "source", notice.source(), "severity", notice.severity(),
        "timestamp", IsoTime.of(notice.atMs()), "class", notice.name(), "custom_details", details));
  }

  /** API v2. The labels are what makes it the same alert, so they hold nothing that changes while it fires. */
  private static Object alertmanager(Notice notice) {
    var labels = Json.object("alertname", notice.name(), "source", notice.source(), "severity", notice.severity());
    var alert = Json.object("labels", notice.key() == null ? labels : with(labels, "key", notice.key()),
        "annotations", Json.object("summary", summaryOf(notice), "description", String.join("\n", linesOf(notice))),
        "startsAt", IsoTime.of(notice.sinceMs()));
    if (notice.status() == null) return List.of(alert);
    // Without an end, Alertmanager resolves an alert that isn't sent again within five minutes.
    if (notice.status().equals("firing")) return List.of(with(alert, "endsAt", NEVER));
    // Of two ends that are both ahead of its own clock it keeps the later, so the first item takes back the far one.
    return List.of(with(alert, "endsAt", IsoTime.of(notice.sinceMs())), with(alert, "endsAt", IsoTime.of(Math.max(notice.sinceMs(), notice.atMs()))));
  }

  private static String summaryOf(Notice notice) {
    return cut(notice.summary().isEmpty() ? notice.name() : notice.summary(), SUMMARY_LENGTH);
  }

  private static String headline(Notice notice) {
    if (notice.status() == null) return summaryOf(notice);
    return (notice.status().equals("firing") ? "\ud83d\udd34 Firing: " : "\u2705 Resolved: ") + summaryOf(notice);
  }

  private static List<Detail> detailsOf(Notice notice) {
    List<Detail> shown = new ArrayList<>();
    for (var field : notice.details().entrySet()) {
      if (shown.size() == DETAILS) {
        shown.add(new Detail("\u2026", notice.details().size() - DETAILS + " more"));
        break;
      }
      String text = field.getValue() instanceof String plain ? plain : JsonText.of(field.getValue());
      shown.add(new Detail(cut((String) field.getKey(), DETAIL_NAME_LENGTH), cut(text, DETAIL_LENGTH)));
    }
    return shown;
  }

  private static List<String> linesOf(Notice notice) {
    return detailsOf(notice).stream().map(detail -> detail.name + ": " + detail.text).toList();
  }

  /** One that is too long ends in a hash of the whole, so that two keys with the same start stay two incidents. */
  private static String dedupKey(Notice notice) {
    String whole = notice.source() + "/" + notice.name() + (notice.key() == null ? "" : "/" + notice.key());
    byte[] bytes = whole.getBytes(StandardCharsets.UTF_8);
    if (bytes.length <= DEDUP_KEY_LENGTH) return whole;
    long hash = 0xcbf29ce484222325L;
    for (byte next : bytes) hash = (hash ^ next & 0xff) * 0x100000001b3L;
    return cut(whole, 64) + Long.toHexString(hash);
  }

  /** At most so many UTF-16 units, and never half of a character. */
  private static String cut(String text, int length) {
    if (text.length() <= length) return text;
    return text.substring(0, Character.isHighSurrogate(text.charAt(length - 2)) ? length - 2 : length - 1) + "\u2026";
  }

  private static Map<String, Object> with(Map<String, Object> object, Object... namesAndValues) {
    Map<String, Object> all = new LinkedHashMap<>(object);
    all.putAll(Json.object(namesAndValues));
    return all;
  }
}

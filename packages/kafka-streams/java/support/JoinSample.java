package pipeline.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What one task of a join has seen since its last report to telemetry. Each pair of figures is left, right. */
final class JoinSample {
  private static final int MAX_UNMATCHED = 5;

  private long[] seen = new long[2];
  private long[] matched = new long[2];
  private long[] unmatched = new long[2];
  private long pairs;
  private List<Object> latestUnmatched = new ArrayList<>();

  void saw(boolean isLeft) {
    seen[isLeft ? 0 : 1]++;
  }

  void matched(boolean isLeft, int newPairs) {
    matched[isLeft ? 0 : 1]++;
    pairs += newPairs;
  }

  void unmatched(boolean isLeft, Event event) {
    unmatched[isLeft ? 0 : 1]++;
    if (latestUnmatched.size() == MAX_UNMATCHED) return;
    Map<String, Object> record = Meter.describe(event);
    record.put("side", isLeft ? "left" : "right");
    latestUnmatched.add(record);
  }

  Map<String, Object> take() {
    Map<String, Object> join = Json.object(
        "seen", List.of(seen[0], seen[1]),
        "matched", List.of(matched[0], matched[1]),
        "unmatched", List.of(unmatched[0], unmatched[1]),
        "pairs", pairs,
        "latestUnmatched", latestUnmatched);
    seen = new long[2];
    matched = new long[2];
    unmatched = new long[2];
    pairs = 0;
    latestUnmatched = new ArrayList<>();
    return Json.object("join", join);
  }
}

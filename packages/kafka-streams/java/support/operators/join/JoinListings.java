package pipeline.support.operators.join;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import pipeline.support.records.Event;
import pipeline.support.runtime.Listing;
import pipeline.support.runtime.TaskState;
import pipeline.support.state.Binary;
import pipeline.support.values.Json;

/** What the inspector reads of one task's share of a {@link TwoTableJoin}. */
public final class JoinListings {
  private static final int MOST_TRIED = 50_000;

  private final TaskState state;
  private final TwoTableJoin join;
  private final SideRows lefts;
  private final SideRows rights;

  public JoinListings(TaskState state) {
    this.state = state;
    this.join = (TwoTableJoin) state.node();
    this.lefts = ((TwoTables) state.operator()).lefts;
    this.rights = ((TwoTables) state.operator()).rights;
  }

  /** Works the results out from the two sides. For a join with no {@link RowGather}, whose left rows go by their own keys. */
  public Listing rows() {
    return Listing.of(!join.keysByBoth(), state.figures()[TwoTables.ROWS], (keys, visitor) -> {
      Listing.Range range = join.keysByBoth() ? new Listing.Range(joinKeyIn(keys.key()), null, false) : keys;
      scan(true, range, (joinKey, left) -> {
        List<SideRows.Row> partners = partnersOf(true, joinKey, left);
        if (join.filtersLeft()) {
          boolean passes = partners.isEmpty() == (join.kind == JoinNode.Kind.ANTI);
          return visitor.test(passes ? resultOf(left, null) : Listing.Entry.of(joinKey, null));
        }
        if (partners.isEmpty()) return visitor.test(join.keeps(true) ? resultOf(left, null) : Listing.Entry.of(joinKey, null));
        return partners.stream().allMatch(right -> visitor.test(resultOf(left, right)));
      });
      if (!join.keeps(false)) return;
      scan(false, range, (joinKey, right) ->
          visitor.test(partnersOf(false, joinKey, right).isEmpty() ? resultOf(null, right) : Listing.Entry.of(joinKey, null)));
    });
  }

  /** The left rows that have a join key and no partner. */
  public Listing alone() {
    return Listing.of(lefts.isUnique, null, (keys, visitor) ->
        scan(true, lefts.isUnique ? keys : new Listing.Range(null, null, false), (joinKey, left) -> {
          boolean isAlone = rights.isUnique ? partnersOf(true, joinKey, left).isEmpty() : left.partners() == 0;
          return visitor.test(!isAlone ? Listing.Entry.of(left.key(), null) : Listing.Entry.described(left.key(), null, () ->
              Json.object("why", rights.under(joinKey).isEmpty() ? "key-not-seen" : "where", "value", Json.parse(left.json()))));
        }));
  }

  /** What a row of one side meets. Every task finds its join key, and at most one finds any rows under that. */
  public Listing meetingOf(Event row, boolean isLeft) {
    String joinKey = join.groupOf(row.withPort(isLeft ? Event.Port.LEFT : Event.Port.RIGHT)).key();
    List<SideRows.Row> met = new ArrayList<>();
    if (joinKey != null) scan(!isLeft, new Listing.Range(joinKey, null, false), (key, other) -> met.add(other) && met.size() < MOST_TRIED);
    SideRows.Row own = new SideRows.Row(row.key, row.json(), 0);
    SideRows.Row partner = met.stream().filter(other -> arePartners(joinKey, isLeft, own, other)).findFirst().orElse(null);
    SideRows.Row shown = partner != null || met.isEmpty() ? partner : met.get(0);
    return Listing.finding(Json.object(
        "joinKey", joinKey,
        "met", met.size(),
        "metAll", met.size() < MOST_TRIED,
        "partnerKey", partner == null ? null : partner.key(),
        "partner", shown == null ? null : Json.parse(shown.json())));
  }

  private void scan(boolean isLeft, Listing.Range joinKeys, BiPredicate<String, SideRows.Row> visitor) {
    state.scanNames(isLeft ? 'l' : 'r', joinKeys, (joinKey, rest, stored) ->
        visitor.test(joinKey, SideRows.read(rest.hasRemaining() ? Binary.readName(rest) : joinKey, stored)));
  }

  private List<SideRows.Row> partnersOf(boolean isLeft, String joinKey, SideRows.Row row) {
    return (isLeft ? rights : lefts).under(joinKey).stream().filter(other -> arePartners(joinKey, isLeft, row, other)).toList();
  }

  private boolean arePartners(String joinKey, boolean isLeft, SideRows.Row row, SideRows.Row other) {
    if (join.condition == null) return true;
    Event pair = JoinNode.pair(joinKey, 0, null, (isLeft ? row : other).json(), (isLeft ? other : row).json());
    pair.isUncounted = true;
    return join.condition.test(pair);
  }

  private Listing.Entry resultOf(SideRows.Row left, SideRows.Row right) {
    Event result = ((TwoTables) state.operator()).resultOf(left, right);
    return Listing.Entry.of(result.key, result);
  }

  /** Of a result whose key lists both rows' keys. Null for null. */
  private static String joinKeyIn(String key) {
    if (key == null) return null;
    return Listing.partsOf(key).stream().filter(String.class::isInstance).map(String.class::cast).findFirst().orElse(key);
  }
}

package pipeline.support.operators.join;

import java.util.List;
import java.util.Map;
import java.util.Set;
import pipeline.support.records.Changes;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.PendingChanges;
import pipeline.support.runtime.StatefulOperator;
import pipeline.support.state.StoreHeader;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;
import pipeline.support.values.Values;

/** One task's share of a {@link TwoTableJoin}. A change takes the old row out and puts the new one in. */
final class TwoTables extends StatefulOperator {
  /** The places of the figures: rows of the result, of each side, left rows that have no partner, and pairs. */
  static final int ROWS = 0;
  private static final int LEFT_ROWS = 1;
  private static final int RIGHT_ROWS = 2;
  private static final int ALONE = 3;
  private static final int PAIRS = 4;

  private final TwoTableJoin node;
  SideRows lefts;
  SideRows rights;
  private PendingChanges pending;
  private int changesInStep;
  private boolean isEnding;

  TwoTables(TwoTableJoin node) {
    super(node, 5);
    this.node = node;
  }

  @Override
  protected void onLoad(StoreHeader header) {
    lefts = new SideRows(store, true, !node.hasKey(true));
    rights = new SideRows(store, false, !node.hasKey(false) || node.takesRightEvents);
    pending = new PendingChanges();
    changesInStep = 0;
  }

  @Override
  protected void onRecord(Event event, Group group) {
    String key = group.key();
    if (key == null) {
      drop(event.under(null), "no-key", NO_KEY);
      return;
    }
    Event before = rights.under(key).stream().map(row -> Event.ofJson(key, 0, row.json(), Set.of())).findFirst().orElse(null);
    Event after = Changes.after(event);
    if (!Changes.isSameRow(before, after)) replace(false, key, before, key, after, key);
  }

  @Override
  protected void onChange(Event change, Group before, Group after) {
    boolean isLeft = JoinNode.isLeft(change);
    replace(isLeft, change.key, change.before, before == null ? null : before.key(), Changes.after(change), after == null ? null : after.key());
    if (after != null && after.key() == null && !node.keeps(isLeft) && !node.filtersLeft()) drop(change, "no-key", NO_KEY);
  }

  @Override
  protected void settle() {
    // What one change touches differs for sure, and comparing would decode both results.
    boolean differ = changesInStep == 1 && !node.filtersLeft();
    changesInStep = 0;
    if (figures[LEFT_ROWS] > figures[ALONE]) node.watch.matched();
    if (isEnding && figures[PAIRS] > 0) node.meter.counter("join alone").add(figures[ALONE]);
    isEnding = false;
    pending.takeAll((key, changedAt, before, after) -> {
      figures[ROWS] += (after == null ? 0 : 1) - (before == null ? 0 : 1);
      if (differ && before != null && after != null) emitDifferent(key, changedAt, before, after);
      else emitChange(key, changedAt, before, after);
    });
  }

  /** Has the rows without a partner counted. A deployment reports them instead, as their number also falls. */
  @Override
  protected void closeAll() {
    isEnding = true;
    unsettle();
  }

  @Override
  protected void report(Map<String, Object> report) {
    report.putAll(Json.object("rows", figures[ROWS], "sides", List.of(figures[LEFT_ROWS], figures[RIGHT_ROWS]), "alone", figures[ALONE]));
    report.put("pairs", node.filtersLeft() ? figures[LEFT_ROWS] - figures[ALONE] : figures[PAIRS]);
  }

  /** Each row is null if there is none, and each join key also if its row has none. */
  private void replace(boolean isLeft, String rowKey, Event before, String from, Event after, String to) {
    SideRows own = isLeft ? lefts : rights;
    SideRows other = isLeft ? rights : lefts;
    boolean stays = from != null && from.equals(to);
    List<SideRows.Row> candidates = other.under(from);
    if (before != null) meet(isLeft, new SideRows.Row(rowKey, before.json(), 0), from, candidates, -1);
    if (from != null && !stays) own.remove(from, rowKey);
    if (after != null) {
      if (to != null) node.watch.saw(isLeft, to);
      byte[] json = after.json();
      boolean areCurrent = stays && !counts(!isLeft);
      long partners = meet(isLeft, new SideRows.Row(rowKey, json, 0), to, areCurrent ? candidates : other.under(to), 1);
      if (to != null) own.put(to, new SideRows.Row(rowKey, json, partners));
    }
    changesInStep++;
    unsettle(pending.size());
  }

  /**
   * Notes the results that a row makes by coming, or unmakes by going. Gives how many partners it has.
   *
   * @param by 1 if it comes, and -1 if it goes
   */
  private long meet(boolean isLeft, SideRows.Row row, String joinKey, List<SideRows.Row> candidates, int by) {
    long partners = 0;
    for (SideRows.Row other : candidates) {
      SideRows.Row left = isLeft ? row : other;
      SideRows.Row right = isLeft ? other : row;
      if (!node.passes(joinKey, 0, left.json(), right.json())) continue;
      partners++;
      boolean isOnlyPartner = !counts(!isLeft) || other.partners() == (by > 0 ? 0 : 1);
      if (counts(!isLeft)) (isLeft ? rights : lefts).put(joinKey, new SideRows.Row(other.key(), other.json(), other.partners() + by));
      // A pair and a row on its own may have the same key, so the one that goes is noted first.
      if (isOnlyPartner && by > 0) noteAlone(!isLeft, other, -1);
      if (!node.filtersLeft()) note(left, right, by);
      else if (node.kind == JoinNode.Kind.SEMI && (isLeft ? partners == 1 : isOnlyPartner)) note(left, null, by);
      if (isOnlyPartner && by < 0) noteAlone(!isLeft, other, 1);
    }
    if (partners == 0) noteAlone(isLeft, row, by);
    figures[isLeft ? LEFT_ROWS : RIGHT_ROWS] += by;
    figures[PAIRS] += by * partners;
    return partners;
  }

  /** Whether a side's rows count their partners: if it matters when they have none, and they may have several. */
  private boolean counts(boolean isLeft) {
    return isLeft ? !rights.isUnique : node.keeps(false) && !lefts.isUnique;
  }

  private void noteAlone(boolean isLeft, SideRows.Row row, int by) {
    if (isLeft) figures[ALONE] += by;
    if (node.keeps(isLeft) || isLeft && node.kind == JoinNode.Kind.ANTI) note(isLeft ? row : null, isLeft ? null : row, by);
  }

  private void note(SideRows.Row left, SideRows.Row right, int by) {
    Event result = resultOf(left, right);
    pending.note(result.key, task.time(), by > 0 ? null : result, by > 0 ? result : null);
  }

  Event resultOf(SideRows.Row left, SideRows.Row right) {
    if (node.filtersLeft()) return Event.ofJson(left.key(), task.time(), left.json(), app.fields());
    String leftKey = left == null ? null : left.key();
    String rightKey = right == null ? null : right.key();
    String key = node.keysByBoth() ? JsonText.of(Values.list(leftKey, rightKey)) : left == null ? rightKey : leftKey;
    return JoinNode.pair(key, task.time(), null, left == null ? null : left.json(), right == null ? null : right.json());
  }
}

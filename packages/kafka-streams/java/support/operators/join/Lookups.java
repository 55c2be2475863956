package pipeline.support.operators.join;

import java.util.List;
import pipeline.support.records.Event;
import pipeline.support.runtime.Operator;

/** The left side of every join that looks events up in a table: their results and their counts. */
final class Lookups {
  final JoinSample sample;

  private final JoinNode node;
  private final Operator<?, ?> operator;

  Lookups(JoinNode node, Operator<?, ?> operator) {
    this.node = node;
    this.operator = operator;
    this.sample = new JoinSample(node.app);
  }

  /** @param row null if the table has none */
  void join(Event event, String key, byte[] row) {
    join(event, key, row == null ? List.of() : List.of(row));
  }

  void join(Event event, String key, List<byte[]> rows) {
    int pairs = 0;
    for (byte[] row : rows) {
      if (!node.passes(key, event.time, event.json(), row)) continue;
      node.watch.matched();
      pairs++;
      if (node.filtersLeft()) break;
      operator.emit(JoinNode.pair(key, event.time, event.origin, event.json(), row));
    }
    if (node.kind == (pairs > 0 ? JoinNode.Kind.SEMI : JoinNode.Kind.ANTI)) operator.emit(event.under(key));
    if (pairs > 0) {
      sample.matched(true, pairs);
      return;
    }
    if (rows.isEmpty()) sample.unmatched(true, event.under(key), () -> null);
    else sample.refused(event.under(key));
    if (key != null) node.watch.saw(true, key);
    if (node.filtersLeft()) return;
    if (node.keeps(true)) operator.emit(JoinNode.pair(key, event.time, event.origin, event.json(), null));
    else if (key == null) operator.drop(event.under(null), "no-key", Operator.NO_KEY);
    else node.watch.missed(key);
  }
}

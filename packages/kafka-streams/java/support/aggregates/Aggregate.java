package pipeline.support.aggregates;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import pipeline.support.records.Expression;
import pipeline.support.values.Values;

/** One field of a result: its name, what it reads from each record, and how it adds that up. */
public record Aggregate(String name, Expression input, Maker accumulator, int id, boolean isAmongNumbers) {
  /** Makes accumulators. One that keeps no {@link Entries} is given none, as it is made for each record. */
  record Maker(Keeps keeps, BiFunction<Entries, Boolean, Accumulator> make) {
    Accumulator create(Entries entries, boolean removes) {
      return make.apply(entries, removes);
    }

    boolean grows(boolean removes) {
      return keeps != Keeps.FIGURES && (removes || keeps != Keeps.BEST);
    }
  }

  /** A few figures; the best value, or all if members can be taken back; a set of values; values in order. */
  enum Keeps { FIGURES, BEST, SET, ORDERED }

  private Aggregate(String name, Expression input, Keeps keeps, BiFunction<Entries, Boolean, Accumulator> make) {
    this(name, input, new Maker(keeps, make), name.hashCode(), false);
  }

  /** Its state is stored under this id, whatever its name. A window that is open under a new id gives null for it. */
  public Aggregate storedAs(int storedId) {
    return new Aggregate(name, input, accumulator, storedId, isAmongNumbers);
  }

  /** It sees only the records for which the condition is true. */
  public Aggregate where(Expression condition) {
    return new Aggregate(name, event -> Values.isTrue(condition.of(event)) ? input.of(event) : null, accumulator, id, isAmongNumbers);
  }

  /** For a min or max of a value that the node also sums or averages: text is then no result. */
  public Aggregate amongNumbers() {
    return new Aggregate(name, input, accumulator, id, true);
  }

  /** Whether a group's result is found by reading only the start of a long run of entries. */
  public boolean seeks(boolean removes) {
    return accumulator.keeps == Keeps.ORDERED || removes && accumulator.keeps == Keeps.BEST;
  }

  public static Aggregate count(String name) {
    return count(name, event -> true);
  }

  public static Aggregate count(String name, Expression of) {
    return new Aggregate(name, of, Keeps.FIGURES, (entries, removes) -> new Count());
  }

  public static Aggregate sum(String name, Expression of) {
    return new Aggregate(name, of, Keeps.FIGURES, (entries, removes) -> new Sum(Sum.Gives.TOTAL));
  }

  public static Aggregate sumOrNull(String name, Expression of) {
    return new Aggregate(name, of, Keeps.FIGURES, (entries, removes) -> new Sum(Sum.Gives.TOTAL_OR_NULL));
  }

  public static Aggregate avg(String name, Expression of) {
    return new Aggregate(name, of, Keeps.FIGURES, (entries, removes) -> new Sum(Sum.Gives.MEAN));
  }

  public static Aggregate stddev(String name, Expression of) {
    return new Aggregate(name, of, Keeps.FIGURES, (entries, removes) -> new Deviation());
  }

  public static Aggregate min(String name, Expression of) {
    return picking(name, of, BestOfPresent.By.VALUE, false, () -> new Extreme(Values::less));
  }

  public static Aggregate max(String name, Expression of) {
    return picking(name, of, BestOfPresent.By.VALUE, true, () -> new Extreme(Values::greater));
  }

  /** @param by null ranks by the value itself */
  public static Aggregate minBy(String name, Expression of, Expression by) {
    return picking(name, ranked(of, by), BestOfPresent.By.RANK, false, () -> new ExtremeBy(Values::less));
  }

  public static Aggregate maxBy(String name, Expression of, Expression by) {
    return picking(name, ranked(of, by), BestOfPresent.By.RANK, true, () -> new ExtremeBy(Values::greater));
  }

  public static Aggregate first(String name, Expression of) {
    return picking(name, of, BestOfPresent.By.TIME, false, () -> new ByTime(true));
  }

  public static Aggregate last(String name, Expression of) {
    return picking(name, of, BestOfPresent.By.TIME, true, () -> new ByTime(false));
  }

  public static Aggregate countDistinct(String name, Expression of) {
    return new Aggregate(name, of, Keeps.SET, Distinct::new);
  }

  /** It is exact where members can be taken back. */
  public static Aggregate approxDistinct(String name, Expression of) {
    return new Aggregate(name, of, Keeps.SET, (entries, removes) -> removes ? new Distinct(entries, true) : new ApproxDistinct(entries));
  }

  public static Aggregate percentile(String name, Expression of, double percent) {
    return new Aggregate(name, of, Keeps.ORDERED, (entries, removes) -> new Percentile(entries, percent));
  }

  public static Aggregate collect(String name, Expression of, int limit, boolean distinct) {
    return new Aggregate(name, of, Keeps.ORDERED,
        (entries, removes) -> removes ? new PresentValues(entries, limit, distinct) : new FirstValues(entries, limit, distinct));
  }

  private static Aggregate picking(String name, Expression of, BestOfPresent.By by, boolean highest, Supplier<Accumulator> soFar) {
    return new Aggregate(name, of, Keeps.BEST, (entries, removes) -> removes ? new BestOfPresent(entries, by, highest) : soFar.get());
  }

  private static Expression ranked(Expression of, Expression by) {
    return event -> {
      Object value = of.of(event);
      Object rank = by == null ? value : by.of(event);
      return value != null && (rank instanceof Number || rank instanceof String) ? List.of(value, rank) : null;
    };
  }
}

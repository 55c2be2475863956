package pipeline.support.aggregates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import pipeline.support.records.Event;
import pipeline.support.state.Binary;
import pipeline.support.state.MemoryStore;
import pipeline.support.state.Store;
import pipeline.support.values.JsonText;

class TotalsTest {
  private final Store store = MemoryStore.create();
  private final AtomicLong serials = new AtomicLong();

  @Test
  void aSumIsExact() {
    Aggregates sums = new Aggregates(List.of(Aggregate.sum("sum", Event::value)), false, store, serials::incrementAndGet);
    Totals totals = sums.empty();
    for (double amount : new double[] {0.1, 0.2}) totals.add(sums.inputsOf(Event.of("k", 0, amount)), Member.at(0));
    assertEquals("{\"sum\":0.3}", resultsOf(totals));
  }

  @Test
  void aSumOrNullIsNullOnlyWithoutNumbers() {
    Aggregates sums = new Aggregates(List.of(Aggregate.sumOrNull("sum", Event::value)), true, store, serials::incrementAndGet);
    Totals totals = sums.empty();
    totals.add(sums.inputsOf(Event.of("k", 0, 0.0)), Member.row("k"));
    assertEquals("{\"sum\":0}", resultsOf(totals));
    totals.remove(sums.inputsOf(Event.of("k", 0, 0.0)), Member.row("k"));
    assertEquals("{\"sum\":null}", resultsOf(totals));
  }

  @Test
  void aRowThatIsTakenBackLeavesNoTrace() {
    Aggregates all = new Aggregates(
        List.of(
            Aggregate.count("count"),
            Aggregate.avg("avg", Event::value),
            Aggregate.stddev("stddev", Event::value),
            Aggregate.max("max", Event::value),
            Aggregate.minBy("minBy", Event::key, Event::value),
            Aggregate.countDistinct("distinct", Event::value),
            Aggregate.percentile("p90", Event::value, 90),
            Aggregate.collect("some", Event::value, 3, true)),
        true, store, serials::incrementAndGet);
    Random random = new Random(1);
    Map<String, Event> rows = new TreeMap<>();
    Totals totals = all.empty();
    for (int step = 0; step < 600; step++) {
      Event row = Event.of("k" + random.nextInt(200), 0, random.nextInt(150) / 10.0);
      Event before = rows.remove(row.key);
      if (before != null) totals.remove(all.inputsOf(before), Member.row(row.key));
      if (random.nextInt(4) > 0 && rows.put(row.key, row) == null) totals.add(all.inputsOf(row), Member.row(row.key));
      totals = stored(all, totals);

      Totals afresh = all.empty();
      rows.forEach((key, each) -> afresh.add(all.inputsOf(each), Member.row(key)));
      assertEquals(resultsOf(afresh), resultsOf(totals));
      afresh.release();
    }
    totals.release();
    assertEquals(0, MemoryStore.sizeOf(store));
  }

  @Test
  void whatIsWrittenForEachRecordStaysSmallAsADistinctCountGrows() {
    Aggregates distinct = new Aggregates(List.of(Aggregate.countDistinct("n", Event::value)), false, store, serials::incrementAndGet);
    Totals totals = distinct.empty();
    for (int i = 0; i < 20_000; i++) {
      totals.add(distinct.inputsOf(Event.of("k", 0, "value " + i % 15_000)), Member.at(0));
      totals = stored(distinct, totals);
    }
    assertEquals("{\"n\":15000}", resultsOf(totals));
    assertTrue(totals.write(new Binary()).toArray().length < 100);
  }

  private static Totals stored(Aggregates aggregates, Totals totals) {
    return aggregates.read(ByteBuffer.wrap(totals.write(new Binary()).toArray()));
  }

  private static String resultsOf(Totals totals) {
    return JsonText.of(totals.putResults(new LinkedHashMap<>()));
  }
}

import java.lang.reflect.Method;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import pipeline.support.*;

/**
 * After an aborted transaction, Kafka Streams restores a task's stores, initializes the same processor again and
 * repeats the records. This does so with a window, and prints the results of each attempt.
 */
public class AbortedTask {
  private static Processor<String, Event, String, Event> window;

  public static void main(String[] args) throws Exception {
    new Replay(app -> {
      window = new WindowNode(app, "w", "1").tumbling(Duration.ofMillis(10)).aggregate(Aggregate.count("n")).get();
      StreamsBuilder builder = new StreamsBuilder();
      builder.stream("unused", org.apache.kafka.streams.kstream.Consumed.with(Serdes.String(), Serdes.String()));
      return builder.build();
    }).close();
    Method eventOf = Event.class.getDeclaredMethod("of", String.class, long.class, Object.class);
    eventOf.setAccessible(true);

    for (int attempt = 0; attempt < 2; attempt++) {
      MockProcessorContext<String, Event> context = new MockProcessorContext<>();
      context.setCurrentSystemTimeMs(0);
      var store = Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore("w"), Serdes.Bytes(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();
      store.init(context.getStateStoreContext(), store);
      window.init(context);
      for (long time : new long[] {1, 2, 15}) window.process(new Record<>("a", (Event) eventOf.invoke(null, "a", time, null), time));
      System.out.println(JsonText.of(context.forwarded().stream().map(out -> out.record().value().value()).toList()));
    }
  }
}

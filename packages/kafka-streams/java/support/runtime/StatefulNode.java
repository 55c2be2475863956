package pipeline.support.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import pipeline.support.records.Event;
import pipeline.support.records.Expression;
import pipeline.support.records.Group;
import pipeline.support.state.Binary;
import pipeline.support.state.Store;
import pipeline.support.state.StoreHeader;
import pipeline.support.values.Values;

/** A node with a store and a changelog topic. Both are found by name, so edits elsewhere keep its state. */
public abstract class StatefulNode extends Node<String, Event> {
  private static final Bytes HEADER = new Binary().tag('f').toKey();
  /** The first bytes of the keys that hold no records and no results: the header, the clock, and others' clocks. */
  private static final String BOOKKEEPING = "fcam";

  public final String storeName;
  public final String fingerprint;
  public long graceMs;
  public Duration closeAfterIdle;
  /** Of named groups. */
  public List<String> groupNames = List.of();

  boolean isRepartitioned;
  boolean takesAnyOrder;
  boolean isBatched;
  private boolean isFedByTables;
  private Function<Event, Group> grouping = event -> Group.of(event.key);

  /**
   * @param fingerprint stands for the settings that give the state its meaning. State that was stored
   *     under another fingerprint can't be used.
   */
  protected StatefulNode(App app, String name, String fingerprint) {
    super(app, name);
    this.storeName = app.storedName(name);
    this.fingerprint = app.settings.get("pipeline.fingerprint." + name, fingerprint);
  }

  /** Without this, each record's key is its group. */
  public StatefulNode groupBy(Expression expression) {
    grouping = event -> Group.of(Values.toKey(expression.of(event)));
    return this;
  }

  /** Named groups, which become fields of the results. */
  public StatefulNode groupBy(List<String> names, Expression... values) {
    groupNames = names;
    grouping = event -> {
      List<Object> fields = new ArrayList<>(values.length);
      for (Expression value : values) fields.add(value.of(event));
      return Group.named(fields);
    };
    return this;
  }

  public StatefulNode grace(Duration grace) {
    graceMs = grace.toMillis();
    return this;
  }

  /** Once the input is caught up and has been quiet this long, the clock moves on with the wall clock. */
  public StatefulNode closeAfterIdle(Duration idle) {
    closeAfterIdle = idle;
    return this;
  }

  /**
   * Says that no result depends on the order in which the records of different partitions come. Behind a repartition
   * they then needn't wait in the store for their turn.
   */
  public StatefulNode inAnyOrder() {
    takesAnyOrder = true;
    return this;
  }

  /**
   * Says that only the end of its table matters to the nodes behind it. A row that changes several times within a
   * transaction then goes out once, as it does from the DSL's caches. Nobody can read any of them before the commit.
   */
  public StatefulNode inBatches() {
    isBatched = true;
    return this;
  }

  /** Says that it gets events while tables settle, so that a test drive closes it only after those. */
  public StatefulNode fedByTables() {
    isFedByTables = true;
    return this;
  }

  @Override
  public Set<StoreBuilder<?>> stores() {
    var supplier = app.inMemory() ? Stores.inMemoryKeyValueStore(storeName) : Stores.persistentKeyValueStore(storeName);
    var builder = Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray()).withLoggingEnabled(Map.of());
    if (isCached()) builder.withCachingEnabled();
    return isBatched ? Set.of(builder, Batch.storeOf(storeName)) : Set.of(builder);
  }

  public boolean isRepartitioned() {
    return isRepartitioned;
  }

  /** Whether its table has a row before any input, which the first tick gives out. */
  public boolean hasRowAtStart() {
    return false;
  }

  public boolean takesAnyOrder() {
    return takesAnyOrder;
  }

  @Override
  protected final boolean isSender() {
    return true;
  }

  protected Group groupOf(Event event) {
    return grouping.apply(event);
  }

  /** Whether this record is a change to a table, and no event. */
  protected boolean isChange(Event event) {
    return false;
  }

  /** See {@link Store#scan(Bytes, Bytes, boolean, Store.Visitor)}. */
  protected boolean isCached() {
    return true;
  }

  boolean isFedByTables() {
    return isFedByTables;
  }

  /** Restores the store's state, or discards it if it is of other settings. Gives the header that it has then. */
  StoreHeader claim(Store store) {
    byte[] bytes = store.get(HEADER);
    StoreHeader stored = bytes == null ? null : StoreHeader.read(storeName, bytes);
    String clockId = app.settings.get("pipeline.clock." + name, "");
    String layout = stored == null ? null : layoutOf(stored);
    if (layout == null) discard(store, stored != null && stored.clockId().equals(clockId));
    StoreHeader own = new StoreHeader(StoreHeader.FORMAT, fingerprint, clockId, layout == null ? "" : layout);
    if (!own.equals(stored)) store.put(HEADER, own.toBytes());
    return own;
  }

  /** How its windows of format 1 were written. Null if its state is not this node's. */
  private String layoutOf(StoreHeader stored) {
    if (stored.format() > 1) return stored.fingerprint().equals(fingerprint) ? stored.format1Layout() : null;
    String[] expected = (app.settings.get("pipeline.format1." + name, "") + " ").split(" ", 2);
    return stored.fingerprint().equals(expected[0]) ? expected[1].trim() : null;
  }

  private void discard(Store store, boolean keepsClock) {
    byte[] clock = store.get(StatefulOperator.CLOCK);
    store.scan(Bytes.wrap(Bytes.EMPTY), (key, value) -> {
      if (!app.allowsLoss() && BOOKKEEPING.indexOf(key.get(0)) < 0) {
        throw new IllegalStateException("The node " + name + " holds state that this version can't take up. " + App.LOSS_REMEDY);
      }
      store.put(Bytes.wrap(key.array()), null);
      return true;
    });
    if (keepsClock && clock != null) store.put(StatefulOperator.CLOCK, Arrays.copyOf(clock, StatefulOperator.CLOCK_BYTES));
  }
}

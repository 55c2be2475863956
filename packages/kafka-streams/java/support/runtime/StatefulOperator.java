package pipeline.support.runtime;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import pipeline.support.cluster.Board;
import pipeline.support.records.Changes;
import pipeline.support.records.Envelope;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.records.Stamp;
import pipeline.support.state.Binary;
import pipeline.support.state.Store;
import pipeline.support.state.StoreHeader;
import pipeline.support.values.Json;

/**
 * One task's share of a {@link StatefulNode}. The keys of its store that begin with a, c, f, m or q belong to the
 * runtime, those with e to aggregates, and those with s or t to {@link Schedule} and {@link Timers}.
 */
public abstract class StatefulOperator extends Operator<String, Event> {
  /** Holds the clock, the watermark, the figures, and one more byte if records wait in its inbox. The runner reads it too. */
  static final Bytes CLOCK = new Binary().tag('c').toKey();
  /** Without the figures, which go with the state. */
  static final int CLOCK_BYTES = 16;

  /** Bounds the memory of a batch. */
  private static final int MOST_BATCHED_ROWS = 20_000;

  protected Store store;
  /** The subclass's own figures, which are stored with the clock. */
  protected final long[] figures;
  /** The highest timestamp seen. It stays -1 unless the subclass moves it, as a {@link ClockedOperator} does. */
  protected long clock;
  /** The clock less the grace. It never goes back, so a longer grace can't reopen what has closed. */
  protected long watermark;

  final StatefulNode node;
  Input input;
  /** That of the record in hand, if it came through a repartition. */
  Stamp arrived;

  private final long[] saved;
  private final Runnable settling = this::settleAndSave;
  private KeyValueStore<Bytes, byte[]> bytes;
  private long savedClock;
  private boolean savedWaiting;
  private boolean isUnsettled;
  /** Null unless it works {@link StatefulNode#inBatches}. */
  private Batch batch;
  private boolean hasBatched;
  /** Tells a reader of the reports that the task has moved or gone back, and follows other keys now. */
  private String assignmentId;
  private int ticks;

  protected StatefulOperator(StatefulNode node, int figureCount) {
    super(node);
    this.node = node;
    this.figures = new long[figureCount];
    this.saved = new long[figureCount];
  }

  /** The group's key is null for a record that has none. */
  protected void onRecord(Event event, Group group) {
    throw new IllegalStateException("The node " + node.name + " takes no events.");
  }

  /** Each group is null where there is no such row. See {@link StatefulNode#isChange}. */
  protected void onChange(Event change, Group before, Group after) {
    throw new IllegalStateException("The node " + node.name + " takes no table.");
  }

  /** Called once the stored figures are back, before any record. */
  protected void onLoad(StoreHeader header) {}

  /** Adds what telemetry shows of this task. */
  protected void report(Map<String, Object> report) {}

  @Override
  public void init(ProcessorContext<String, Event> processorContext) {
    super.init(processorContext);
    input = null;
    isUnsettled = hasBatched = savedWaiting = false;
    batch = node.isBatched ? Batch.of(context.getStateStore(node.storeName + Batch.STORE), task::endBatches) : null;
    clock = savedClock = -1;
    watermark = -Task.END_OF_TIME;
    Arrays.fill(figures, 0);
    Arrays.fill(saved, 0);
    assignmentId = UUID.randomUUID().toString();
    bytes = context.getStateStore(node.storeName);
    store = new Store(bytes);
  }

  @Override
  public final void process(Record<String, Event> record) {
    load();
    Event event = record.value();
    if (input instanceof Inbox inbox) {
      inbox.accept(event);
    } else if (node.isChange(event)) {
      onChange(event, event.before == null ? null : node.groupOf(event.before), event.isNull() ? null : node.groupOf(event));
    } else {
      onRecord(event, node.groupOf(event));
    }
    save();
  }

  /** For a test drive whose input has ended: whether some of that is still on its way here. */
  public boolean awaitsInput() {
    return input.position() < Task.END_OF_TIME || input instanceof Inbox inbox && inbox.hasWaiting();
  }

  /** Whether all has been read, and nothing waits that a move of the clock could make late. */
  protected boolean isCaughtUp() {
    return app.caughtUp && !(input instanceof Inbox inbox && inbox.hasWaiting());
  }

  /** The partition of the task that sent the record in hand. */
  protected int senderPartition() {
    return arrived == null ? task.partition : arrived.partition();
  }

  /** Asks for a call of {@link #settle} at the end of this step. */
  protected void unsettle() {
    isUnsettled = true;
    task.unsettle();
  }

  /** Likewise, or at the end of the batch if it works in those. {@code rows} is how many it has changed since it last settled. */
  protected void unsettle(int rows) {
    if (batch == null || rows >= MOST_BATCHED_ROWS) {
      unsettle();
      return;
    }
    hasBatched = true;
    task.openAfterStep(batch);
  }

  /** Gives out a change to its table, unless the two rows are the same. Null is no row. */
  protected void emitChange(String key, long changedAt, Event before, Event after) {
    if (!Changes.isSameRow(before, after)) emitDifferent(key, changedAt, before, after);
  }

  /** @param changedAt what {@link Task#time} was when the row last changed, which in a batch is an earlier step's */
  protected void emitDifferent(String key, long changedAt, Event before, Event after) {
    long stepTime = task.time;
    task.time = changedAt;
    emit(Changes.of(key, changedAt, before, after));
    task.time = stepTime;
  }

  @Override
  protected final void tick(long nowMs) {
    load();
    if (input instanceof Inbox inbox) inbox.catchUp();
    onTick(nowMs);
    save();
    share();
    if (++ticks % 2 != 0 || !app.observed()) return;
    // Applications that are running already send the assignment's id under this name.
    Map<String, Object> report = Json.object(
        "partition", task.partition, "fingerprint", node.fingerprint, "clock", clock < 0 ? null : clock, "tenure", assignmentId);
    report(report);
    node.meter.report(report);
  }

  /** See {@link Operator#tick}. */
  protected void onTick(long nowMs) {}

  @Override
  protected long position() {
    return input.position();
  }

  /** Tells the other tasks what they need to know of this one. */
  void share() {
    if (input instanceof Inbox) app.board.post(node.storeName, task.partition, new Board.Note(new long[0], -1, false, input.awaited()));
  }

  /** Called after {@link #onLoad}. */
  void resume() {}

  void takeTurn(boolean endsBatch) {
    if (isUnsettled || endsBatch && hasBatched) outOfTurn(settling);
  }

  void flush() {
    Batch.flush(bytes);
  }

  private void settleAndSave() {
    isUnsettled = hasBatched = false;
    settle();
    save();
  }

  /** A record from the repartition topic has its turn. */
  private void deliver(Event event) {
    Envelope envelope = event.envelope;
    event.envelope = null;
    arrived = envelope.stamp();
    task.step(arrived == null ? task.position : arrived.position(), event.time, () -> {
      if (node.isChange(event)) onChange(event, envelope.groupBefore(), event.isNull() ? null : envelope.group());
      else onRecord(event, envelope.group());
    });
    arrived = null;
  }

  /** Not in {@link #init}, as this may write, and only a running task can commit that. */
  private void load() {
    if (input != null) return;
    StoreHeader header = node.claim(store);
    byte[] stored = store.get(CLOCK);
    if (stored != null) {
      ByteBuffer in = ByteBuffer.wrap(stored);
      savedWaiting = stored.length % Long.BYTES != 0;
      clock = in.getLong();
      watermark = Math.max(in.getLong(), clock - node.graceMs);
      for (int i = 0; in.remaining() >= Long.BYTES; i++) figures[i] = in.getLong();
    }
    input = node.isRepartitioned ? new Inbox(node, store, this::deliver) : new LocalInput(node, task);
    onLoad(header);
    resume();
  }

  private void save() {
    boolean hasWaiting = input instanceof Inbox inbox && inbox.hasWaiting();
    if (savedClock == clock && savedWaiting == hasWaiting && Arrays.equals(figures, saved)) return;
    savedWaiting = hasWaiting;
    System.arraycopy(figures, 0, saved, 0, figures.length);
    savedClock = clock;
    ByteBuffer out = ByteBuffer.allocate(CLOCK_BYTES + 8 * figures.length + (hasWaiting ? 1 : 0)).putLong(clock).putLong(watermark);
    for (long figure : figures) out.putLong(figure);
    store.put(CLOCK, out.array());
  }
}

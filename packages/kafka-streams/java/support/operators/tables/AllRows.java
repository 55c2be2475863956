package pipeline.support.operators.tables;

import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Processor;
import pipeline.support.records.Event;
import pipeline.support.records.Group;
import pipeline.support.runtime.App;
import pipeline.support.runtime.KeyedRows;
import pipeline.support.runtime.PendingChanges;
import pipeline.support.runtime.StatefulNode;
import pipeline.support.state.Binary;
import pipeline.support.state.StoreHeader;
import pipeline.support.values.Json;
import pipeline.support.values.JsonText;

/** Makes a table of events in which each is a row of its own, under {@code [key, n]}. The n counts a key's records from 1. */
public final class AllRows extends StatefulNode {
  public AllRows(App app, String name, String fingerprint) {
    super(app, name, fingerprint);
  }

  @Override
  public Processor<String, Event, String, Event> get() {
    return new Rows();
  }

  /** Its key is JSON, so that the records without one are counted in one place too. */
  @Override
  protected Group groupOf(Event event) {
    return Group.of(JsonText.of(super.groupOf(event).key()));
  }

  private final class Rows extends TableOperator implements KeyedRows {
    private PendingChanges pending;

    Rows() {
      super(AllRows.this, null);
    }

    @Override
    protected void onLoad(StoreHeader header) {
      pending = new PendingChanges();
    }

    @Override
    protected void onRecord(Event event, Group group) {
      if (event.isNull()) {
        drop(event, "failed", Json.object("message", "A null value can't be a row."));
        return;
      }
      Bytes countKey = new Binary().tag('n').name(group.key()).toKey();
      byte[] stored = store.get(countKey);
      long count = (stored == null ? 0 : ByteBuffer.wrap(stored).getLong()) + 1;
      store.put(countKey, new Binary().whole(count).toArray());
      String key = "[" + group.key() + "," + count + "]";
      store.put(new Binary().tag('k').name(key).toKey(), event.json());
      figures[ROWS]++;
      pending.note(key, task.time(), null, event);
      unsettle(pending.size());
    }

    @Override
    protected void settle() {
      pending.takeAll(this::emitChange);
    }

    @Override
    public Event rowOf(String key, byte[] stored) {
      return Event.ofJson(key, task.time(), stored, app.fields());
    }
  }
}

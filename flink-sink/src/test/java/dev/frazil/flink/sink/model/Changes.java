package dev.frazil.flink.sink.model;

import dev.frazil.flink.sink.testing.Feed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongPredicate;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/**
 * A seeded history of inserts, updates and deletes, one for each id of a {@link Feed}. A key stays
 * in one lane, so its changes keep their order at any parallelism.
 */
final class Changes implements FlatMapFunction<Long, RowData> {
  private static final long serialVersionUID = 1L;
  private static final int PARTS = 3;

  private final List<Change> changes = new ArrayList<>();
  private final boolean retracts;

  record Row(long id, String name, int part) implements Serializable {
    RowData as(RowKind kind) {
      return GenericRowData.ofKind(kind, id, StringData.fromString(name), part);
    }

    @Override
    public String toString() {
      return id + "," + name + "," + part;
    }
  }

  /** Either row may be null. */
  private record Change(long key, Row before, Row after) implements Serializable {}

  /**
   * @param retracts whether old rows come in full, as in CDC, rather than as an upsert stream
   */
  Changes(Random random, int count, int keysPerLane, boolean retracts) {
    this.retracts = retracts;
    Map<Long, Row> rows = new HashMap<>();
    for (int id = 0; id < count; id++) {
      long key = id % Feed.LANES + (long) Feed.LANES * random.nextInt(keysPerLane);
      Row before = rows.get(key);
      boolean deletes = random.nextInt(4) == 0 && (before != null || !retracts);
      int part = before == null || random.nextInt(3) == 0 ? random.nextInt(PARTS) : before.part();
      Row after = deletes ? null : new Row(key, "v" + id, part);
      rows.put(key, after);
      changes.add(new Change(key, before, after));
    }
  }

  @Override
  public void flatMap(Long id, Collector<RowData> out) {
    Change change = changes.get(id.intValue());
    if (change.after() == null) {
      out.collect(
          retracts
              ? change.before().as(RowKind.DELETE)
              : GenericRowData.ofKind(RowKind.DELETE, change.key(), null, null));
    } else if (change.before() == null) {
      out.collect(change.after().as(RowKind.INSERT));
    } else {
      if (retracts) {
        out.collect(change.before().as(RowKind.UPDATE_BEFORE));
      }
      out.collect(change.after().as(RowKind.UPDATE_AFTER));
    }
  }

  /** Returns the map's rows after the changes with these ids, sorted. */
  List<String> rowsAfter(LongPredicate ids) {
    Map<Long, Row> rows = new HashMap<>();
    for (int id = 0; id < changes.size(); id++) {
      if (ids.test(id)) {
        rows.put(changes.get(id).key(), changes.get(id).after());
      }
    }
    return rows.values().stream().filter(Objects::nonNull).map(Row::toString).sorted().toList();
  }
}

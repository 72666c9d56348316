package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.FieldPath;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.KeyScan;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Keeps an UPDATE that sets a primary key column from giving two rows one key. */
final class UniqueKeys implements Closeable {
  /** The index serves as a set, so any address will do. */
  private static final long TAKEN = RowAddress.of(1, 0);

  private final ChangeRows change;
  private final CommitInput input;
  private final RowPositions changed;
  private final List<Integer> keyIds;
  private final Set<String> checkedFiles = new HashSet<>();
  private @Nullable KeyIndex newKeys;

  UniqueKeys(ChangeRows change, CommitInput input, RowPositions changed) {
    this.change = change;
    this.input = input;
    this.changed = changed;
    this.keyIds = List.copyOf(input.open().table().schema().identifierFieldIds());
  }

  /** Compares the new rows with each other, and with the files that no earlier call has seen. */
  void refuseDuplicates(Table table, Snapshot head) throws IOException {
    if (!change.setsKey() || keyIds.isEmpty()) {
      return;
    }
    KeyScan scan = new KeyScan(table, keyIds);
    KeyIndex taken = newKeys == null ? readNewKeys(table, scan) : newKeys;
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(head.snapshotId())
            .planWith(input.open().planningPool())
            .planFiles()) {
      scan.read(
          StreamSupport.stream(tasks.spliterator(), false)
              .filter(task -> checkedFiles.add(task.file().location()))
              .iterator(),
          (file, batch, keys) -> {
            taken.warm(keys);
            for (int key = 0; key < keys.count(); key++) {
              int row = batch.selection()[key];
              if (taken.find(keys, key) != RowAddress.NONE
                  && !changed.contains(file, batch.position(row))) {
                throw duplicate(table, batch, row);
              }
            }
          });
    }
  }

  private KeyIndex readNewKeys(Table table, KeyScan scan) throws IOException {
    KeyIndex index = new KeyIndex(input.tools().disk(), file -> false);
    newKeys = index;
    scan.readWhole(
        input.dataFiles(),
        (file, batch, keys) -> {
          index.prepare(keys);
          for (int key = 0; key < keys.count(); key++) {
            if (index.find(keys, key) != RowAddress.NONE) {
              throw duplicate(table, batch, batch.selection()[key]);
            }
            index.add(keys, key, TAKEN);
          }
        });
    return index;
  }

  private RefusedChangeException duplicate(Table table, Batch batch, int row) {
    Map<String, String> key = new TreeMap<>();
    for (int id : keyIds) {
      Type type = batch.schema().findType(id);
      Object value = VectorValues.get(FieldPath.of(batch.schema(), id).vector(batch), type, row);
      key.put(batch.schema().findColumnName(id), Transforms.identity().toHumanString(type, value));
    }
    return new RefusedChangeException(
        table,
        change.rules(),
        "it would give two rows the primary key %s. Delete one of them first, or choose other keys."
            .formatted(key));
  }

  @Override
  public void close() throws IOException {
    if (newKeys != null) {
      newKeys.close();
    }
  }
}

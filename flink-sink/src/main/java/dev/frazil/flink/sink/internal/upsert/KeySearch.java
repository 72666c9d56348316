package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.KeyRange;
import dev.frazil.flink.sink.internal.keys.KeyScan;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import dev.frazil.flink.sink.internal.table.Branches;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds a commit's changed keys in data files. It ignores deletes, so what it has found in a file
 * holds for any snapshot, and a further attempt reads only the files that are new.
 */
final class KeySearch implements Closeable {
  /** The flush of a file that is older than the commit. Flushes count from 1. */
  static final int BEFORE_ALL = 0;

  private final CommitInput input;
  private final List<Integer> fieldIds;
  private final Map<String, RoaringBitmap> found = new HashMap<>();
  private final KeyRange range;

  /** In place of a row's file, it holds the last flush that changed the key. */
  private @Nullable KeyIndex changed;

  KeySearch(CommitInput input, List<Integer> fieldIds) {
    this.input = input;
    this.fieldIds = fieldIds;
    this.range = new KeyRange(fieldIds);
  }

  int searchedFiles() {
    return found.size();
  }

  /** Returns the branch's files whose partition and bounds allow for a changed key. */
  Set<String> candidates() throws IOException {
    changedKeys();
    Set<String> locations = new HashSet<>();
    try (CloseableIterable<FileScanTask> tasks =
        Branches.scan(input.open(), input.commit().branch())
            .filter(range.filter(input.open().table().schema()))
            .planFiles()) {
      tasks.forEach(task -> locations.add(task.file().location()));
    }
    return locations;
  }

  /** Returns the rows of each file whose key a later flush than the file's has changed. */
  Map<String, RoaringBitmap> in(Collection<DataFile> files, ToIntFunction<DataFile> flushOf)
      throws IOException {
    List<DataFile> unread =
        files.stream().filter(file -> !found.containsKey(file.location())).toList();
    if (!unread.isEmpty()) {
      KeyIndex index = changedKeys();
      Map<String, RoaringBitmap> read = new HashMap<>();
      unread.forEach(file -> read.put(file.location(), new RoaringBitmap()));
      new KeyScan(input.open().table(), fieldIds)
          .readWhole(
              unread,
              (file, batch, keys) -> {
                RoaringBitmap rows = Objects.requireNonNull(read.get(file.location()));
                int flush = flushOf.applyAsInt(file);
                index.warm(keys);
                for (int key = 0; key < keys.count(); key++) {
                  if (RowAddress.file(index.find(keys, key)) > flush) {
                    rows.add(RowAddress.checked(batch.position(batch.selection()[key])));
                  }
                }
              });
      found.putAll(read);
    }
    Map<String, RoaringBitmap> rows = new HashMap<>();
    files.forEach(file -> rows.put(file.location(), found.get(file.location())));
    return rows;
  }

  private KeyIndex changedKeys() throws IOException {
    if (changed != null) {
      return changed;
    }
    KeyIndex index = new KeyIndex(input.tools().disk(), file -> false);
    try {
      int flush = BEFORE_ALL;
      for (StagedFile file : input.commit().attachments()) {
        long address = RowAddress.of(++flush, 0);
        FlushFile.readKeys(
            input.open().table().io(),
            file,
            keys -> {
              range.add(keys);
              index.prepare(keys);
              for (int key = 0; key < keys.count(); key++) {
                index.replace(keys, key, address, earlier -> {});
              }
            });
      }
    } catch (IOException | RuntimeException e) {
      index.close();
      throw e;
    }
    changed = index;
    return index;
  }

  @Override
  public void close() throws IOException {
    if (changed != null) {
      changed.close();
    }
  }
}

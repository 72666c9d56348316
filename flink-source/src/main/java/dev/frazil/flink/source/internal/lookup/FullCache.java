package dev.frazil.flink.source.internal.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expressions;

/**
 * Holds all of a snapshot's rows. For the next snapshot it reads only the files that are new or
 * have other deletes. The rows that these replace stay in the index, unseen, until they are the
 * greater part of it.
 */
final class FullCache implements RowCache {
  private final TableRows table;
  private final RowCodec codec;
  private final Map<UUID, Loaded> files = new HashMap<>();
  private final BitSet liveGroups = new BitSet();
  private RowIndex index;
  private int nextGroup;
  private long deadRecords;

  /** A file in the index. Its count is from before deletes and filters. */
  private record Loaded(int group, long records) {}

  FullCache(TableRows table, RowCodec codec) {
    this.table = table;
    this.codec = codec;
    this.index = new RowIndex(0, table.spec().cache());
  }

  @Override
  public boolean moveTo(long snapshotId) throws IOException {
    Optional<List<FileScanTask>> planned = table.planAll(snapshotId, false);
    if (planned.isEmpty()) {
      return false;
    }
    Map<UUID, FileScanTask> wanted = byIdentity(planned.get());
    for (UUID identity : List.copyOf(files.keySet())) {
      if (!wanted.containsKey(identity)) {
        Loaded gone = Objects.requireNonNull(files.remove(identity));
        liveGroups.clear(gone.group());
        deadRecords += gone.records();
      }
    }
    long records = wanted.values().stream().mapToLong(task -> task.file().recordCount()).sum();
    if (deadRecords <= records && !index.isTooSmallFor(records)) {
      if (load(wanted)) {
        return true;
      }
      if (deadRecords == 0) {
        return false;
      }
    }
    index.close();
    index = new RowIndex(records, table.spec().cache());
    files.clear();
    liveGroups.clear();
    nextGroup = 0;
    deadRecords = 0;
    return load(wanted);
  }

  private boolean load(Map<UUID, FileScanTask> wanted) throws IOException {
    int firstGroup = nextGroup;
    List<FileScanTask> missing = new ArrayList<>();
    wanted.forEach(
        (identity, task) -> {
          if (!files.containsKey(identity)) {
            liveGroups.set(nextGroup);
            files.put(identity, new Loaded(nextGroup++, task.file().recordCount()));
            missing.add(task);
          }
        });
    return table.read(
        missing,
        Expressions.alwaysTrue(),
        (task, row) -> {
          byte[] key = codec.keyOf(row);
          return key == null || index.add(firstGroup + task, key, codec.encodeRow(row));
        });
  }

  /** A file's live rows follow from the file and its deletes, which never change. */
  private static Map<UUID, FileScanTask> byIdentity(List<FileScanTask> tasks) {
    Map<UUID, FileScanTask> identified = new LinkedHashMap<>();
    for (FileScanTask task : tasks) {
      String identity =
          task.deletes().stream()
              .map(deletes -> deletes.location() + "#" + deletes.contentOffset())
              .sorted()
              .collect(Collectors.joining("\n", task.file().location() + "\n", ""));
      // A table may list one file twice, and then has its rows twice.
      while (identified.putIfAbsent(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)), task)
          != null) {
        identity += "\n";
      }
    }
    return identified;
  }

  @Override
  public List<byte[]> find(RowData key) throws IOException {
    return index.find(codec.encodeKey(key), liveGroups::get);
  }

  @Override
  public void close() throws IOException {
    index.close();
  }
}

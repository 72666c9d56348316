package dev.frazil.flink.source.internal.lookup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of the keys that were used last. For any other it reads the files, and in them the
 * row groups, whose partition and bounds admit the key.
 */
final class PartialCache implements RowCache {
  private static final int BYTES_PER_KEY = 200;
  private static final int BYTES_PER_ROW = 32;

  private final TableRows table;
  private final RowCodec codec;
  private final Map<ByteBuffer, List<byte[]>> recent = new LinkedHashMap<>(16, 0.75f, true);
  private long rowCount;
  private long sizeBytes;
  private long snapshotId;

  /** Null if they are too many to keep, so that each miss plans for itself. */
  private @Nullable List<FileScanTask> files;

  PartialCache(TableRows table, RowCodec codec) {
    this.table = table;
    this.codec = codec;
  }

  @Override
  public boolean moveTo(long snapshot) throws IOException {
    close();
    snapshotId = snapshot;
    files = table.planAll(snapshot, true).orElse(null);
    return true;
  }

  @Override
  public List<byte[]> find(RowData key) throws IOException {
    ByteBuffer encoded = ByteBuffer.wrap(codec.encodeKey(key));
    List<byte[]> rows = recent.get(encoded);
    if (rows == null) {
      rows = scan(key, encoded.array());
      keep(encoded, rows);
    }
    return rows;
  }

  private List<byte[]> scan(RowData key, byte[] encoded) throws IOException {
    Expression filter = codec.filterFor(key);
    List<byte[]> rows = new ArrayList<>(1);
    try (CloseableIterable<FileScanTask> candidates = candidates(filter)) {
      table.read(
          candidates,
          filter,
          (task, row) -> {
            if (Arrays.equals(codec.keyOf(row), encoded)) {
              rows.add(codec.encodeRow(row));
            }
            return true;
          });
    }
    return rows;
  }

  private CloseableIterable<FileScanTask> candidates(Expression filter) {
    if (files == null) {
      return table.plan(snapshotId, filter, false);
    }
    Expression pruning = table.pruning(snapshotId, filter);
    InclusiveMetricsEvaluator bounds =
        new InclusiveMetricsEvaluator(table.spec().rows().schema(), pruning);
    Map<Integer, Evaluator> partitions = new HashMap<>();
    List<FileScanTask> admitted = new ArrayList<>();
    for (FileScanTask task : files) {
      Evaluator partition =
          partitions.computeIfAbsent(
              task.file().specId(),
              id ->
                  new Evaluator(
                      task.spec().partitionType(),
                      Projections.inclusive(task.spec()).project(pruning)));
      if (partition.eval(task.file().partition()) && bounds.eval(task.file())) {
        admitted.add(task);
      }
    }
    return CloseableIterable.withNoopClose(admitted);
  }

  private void keep(ByteBuffer key, List<byte[]> rows) {
    CacheSettings settings = table.spec().cache();
    recent.put(key, rows);
    count(key, rows, 1);
    Iterator<Map.Entry<ByteBuffer, List<byte[]>>> oldest = recent.entrySet().iterator();
    while (rowCount > settings.partialRows() || sizeBytes > settings.memoryBytes() / 4 * 3) {
      Map.Entry<ByteBuffer, List<byte[]>> evicted = oldest.next();
      count(evicted.getKey(), evicted.getValue(), -1);
      oldest.remove();
    }
  }

  private void count(ByteBuffer key, List<byte[]> rows, long sign) {
    long rowBytes = rows.stream().mapToLong(row -> (long) BYTES_PER_ROW + row.length).sum();
    rowCount += sign * Math.max(1, rows.size());
    sizeBytes += sign * (BYTES_PER_KEY + key.capacity() + rowBytes);
  }

  @Override
  public void close() {
    recent.clear();
    rowCount = 0;
    sizeBytes = 0;
    files = null;
  }
}

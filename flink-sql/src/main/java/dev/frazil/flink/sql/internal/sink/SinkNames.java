package dev.frazil.flink.sql.internal.sink;

import java.util.HashMap;
import java.util.Map;

/**
 * Names the sinks of one job for their operator uids. A name depends only on the table and on the
 * order of the job's INSERTs into it, so a savepoint fits whichever session submits the job again.
 */
public final class SinkNames {
  private final Map<String, Integer> sinksByTable = new HashMap<>();

  public synchronized boolean isUsed() {
    return !sinksByTable.isEmpty();
  }

  synchronized String next(String table) {
    int ordinal = sinksByTable.merge(table, 1, Integer::sum);
    return ordinal == 1 ? table : table + "#" + ordinal;
  }
}

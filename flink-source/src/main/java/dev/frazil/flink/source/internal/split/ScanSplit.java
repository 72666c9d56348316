package dev.frazil.flink.source.internal.split;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * Tasks that one reader works through in order.
 *
 * @param firstPosition the position in the first task's file of the first row still owed, which
 *     means the same to every engine
 */
public record ScanSplit(String splitId, List<SplitTask> tasks, long firstPosition)
    implements SourceSplit {
  /** How many splits a reader holds, so that it fetches one while it decodes another. */
  public static final int PER_READER = 2;

  /** Returns what is left from a row of one of the tasks on. */
  public ScanSplit from(int taskIndex, long position) {
    return new ScanSplit(splitId, tasks.subList(taskIndex, tasks.size()), position);
  }

  public long sizeBytes() {
    return tasks.stream().mapToLong(SplitTask::lengthBytes).sum();
  }

  public long estimatedRows() {
    return tasks.stream().mapToLong(SplitTask::estimatedRows).sum();
  }

  /** Flink logs splits, which must not show partition values or key metadata. */
  @Override
  public String toString() {
    return "split %s of %d files".formatted(splitId, tasks.size());
  }
}

package dev.frazil.flink.source.internal.split;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that one reader works through in order.
 *
 * @param firstPosition the position in the first task's file of the first row still owed, which
 *     means the same to every engine
 * @param change what the rows mean to a changelog, if they were planned for one
 * @param earliestMillis the least value of the watermark column, if there is one
 */
public record ScanSplit(
    String splitId,
    List<SplitTask> tasks,
    long firstPosition,
    @Nullable Change change,
    @Nullable Long earliestMillis)
    implements SourceSplit {
  /** How many splits a reader holds, so that it fetches one while it decodes another. */
  public static final int PER_READER = 2;

  public ScanSplit(String splitId, List<SplitTask> tasks, long firstPosition) {
    this(splitId, tasks, firstPosition, null, null);
  }

  /** Returns what is left from a row of one of the tasks on. */
  public ScanSplit from(int taskIndex, long position) {
    return new ScanSplit(
        splitId, tasks.subList(taskIndex, tasks.size()), position, change, earliestMillis);
  }

  public ScanSplit as(Change meaning) {
    return new ScanSplit(splitId, tasks, firstPosition, meaning, earliestMillis);
  }

  public ScanSplit startingAt(long epochMillis) {
    return new ScanSplit(splitId, tasks, firstPosition, change, epochMillis);
  }

  public Change changeOrInserts() {
    return change == null ? Change.EARLIER_INSERTS : change;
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

package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.source.internal.planner.Progress;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has been planned, and the planned splits that no reader has yet.
 *
 * <p>Flink can lose an error that is thrown while a job is restored, and the job then hangs. So
 * state that does not fit is restored all the same, and refused when the enumerator starts.
 *
 * @param unreadable why the stored state could not be read, if it could not
 */
public record EnumeratorState(
    String tableName,
    String tableUuid,
    Progress progress,
    List<ScanSplit> unassigned,
    @Nullable IOException unreadable) {

  public EnumeratorState(
      String tableName, String tableUuid, Progress progress, List<ScanSplit> unassigned) {
    this(tableName, tableUuid, progress, unassigned, null);
  }

  static EnumeratorState unreadable(IOException cause) {
    return new EnumeratorState("", "", Progress.UNSTARTED, List.of(), cause);
  }

  /** Returns why a source of this table cannot go on from this state, or null if it can. */
  @Nullable IllegalStateException refusalFor(TableAccess table) {
    if (unreadable != null) {
      return new IllegalStateException(
          "Cannot restore the source of table %s: %s".formatted(table, unreadable), unreadable);
    }
    if (tableUuid.isEmpty() || tableUuid.equals(table.uuid())) {
      return null;
    }
    return new IllegalStateException(
        "The source's state belongs to table %s (UUID %s), but it now reads table %s (UUID %s). Give the source a new uid to start afresh."
            .formatted(tableName, tableUuid, table, table.uuid()));
  }
}

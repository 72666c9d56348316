package dev.frazil.flink.maintenance.internal.rewrite;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;

/** Rows that one subtask copies into new files. */
public record RewritePart(Group group, List<FileScanTask> tasks, long maxFileBytes)
    implements Serializable {

  /**
   * Files that are replaced together, since one file may be spread over several parts.
   *
   * @param snapshotId the snapshot that was read
   * @param groupCount how many groups the run has
   */
  public record Group(
      long snapshotId, long sequenceNumber, int index, int groupCount, int partCount)
      implements Serializable {}

  /**
   * What came of a part.
   *
   * @param failure why it has no files, if it failed
   */
  public record Outcome(
      Group group,
      List<DataFile> replaced,
      List<DataFile> written,
      List<Move> moves,
      @Nullable String failure)
      implements Serializable {}

  /** The new files, and where in them the old rows are. */
  public record Copy(List<DataFile> files, List<Move> moves) {}

  public Outcome succeeded(Copy copy) {
    return new Outcome(group, files(), copy.files(), copy.moves(), null);
  }

  public Outcome failed(Throwable cause) {
    return new Outcome(group, files(), List.of(), List.of(), cause.toString());
  }

  private List<DataFile> files() {
    return tasks.stream().map(FileScanTask::file).toList();
  }
}

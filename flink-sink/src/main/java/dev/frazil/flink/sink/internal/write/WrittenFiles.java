package dev.frazil.flink.sink.internal.write;

import dev.frazil.flink.sink.internal.commit.StagedFile;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * The files that one writer has stored since its last checkpoint.
 *
 * @param attachments what else the committer needs to know; their order is kept
 */
public record WrittenFiles(
    List<DataFile> dataFiles, List<DeleteFile> deleteFiles, List<StagedFile> attachments) {
  public WrittenFiles(List<DataFile> dataFiles) {
    this(dataFiles, List.of(), List.of());
  }

  boolean isEmpty() {
    return dataFiles.isEmpty() && deleteFiles.isEmpty() && attachments.isEmpty();
  }
}

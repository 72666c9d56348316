package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.internal.tables.OpenTable;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * What a {@link TableChange} has to work with.
 *
 * @param incomplete whether some of the commit's files are gone, and the user chose to go on
 */
public record CommitInput(
    CommitTools tools,
    PendingCommit commit,
    List<DataFile> dataFiles,
    List<DeleteFile> deleteFiles,
    boolean incomplete) {
  public OpenTable open() {
    return tools.open();
  }
}

package dev.frazil.flink.sink.internal.precommit;

import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import java.util.List;
import org.apache.iceberg.ManifestFile;

/**
 * The pre-commit operator's part of a checkpoint.
 *
 * @param held staged manifests that wait for the end of the input
 * @param heldAttachments the attachments that wait with them
 * @param ended whether the commit for the end of the input has been handed on
 */
public record PreCommitState(
    TableIdentity table,
    long watermark,
    List<ManifestFile> held,
    List<StagedFile> heldAttachments,
    boolean ended) {
  static final long NO_WATERMARK = Long.MIN_VALUE;

  public PreCommitState(
      TableIdentity table, long watermark, List<ManifestFile> held, boolean ended) {
    this(table, watermark, held, List.of(), ended);
  }

  public static PreCommitState initial(TableIdentity table) {
    return new PreCommitState(table, NO_WATERMARK, List.of(), false);
  }
}

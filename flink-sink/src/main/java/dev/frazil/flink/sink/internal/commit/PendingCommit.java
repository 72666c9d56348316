package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.sink.internal.table.TableIdentity;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestFile;

/**
 * One snapshot to be. It is small whatever the number of files, since checkpoints store it.
 *
 * @param summary the entries to add to the snapshot's summary
 * @param manifests the staged manifests that list its files
 * @param attachments what else its change needs, in the order in which it arrived
 * @param holdsRestoredFiles whether some files date from before a restore, and so may be gone
 */
public record PendingCommit(
    TableIdentity table,
    String branch,
    CommitId id,
    TableChange change,
    Map<String, String> summary,
    List<ManifestFile> manifests,
    List<StagedFile> attachments,
    boolean holdsRestoredFiles) {
  @Override
  public String toString() {
    return "the commit of %s to branch %s of table %s".formatted(id, branch, table.name());
  }
}

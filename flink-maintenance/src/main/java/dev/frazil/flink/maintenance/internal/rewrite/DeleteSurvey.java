package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.Tasks;

/**
 * What a snapshot's delete files mean for a compaction that is committed on top of it.
 *
 * @param obsolete those that will apply to no file afterwards
 * @param deletedByPosition the replaced files that have position deletes
 * @param laterEqualityDeletes those that came after the plan, and apply to a replaced file
 */
record DeleteSurvey(
    Set<DeleteFile> obsolete,
    List<DataFile> deletedByPosition,
    Set<DeleteFile> laterEqualityDeletes) {

  static DeleteSurvey of(
      OpenTable open, Snapshot head, Set<DataFile> replaced, long plannedSequenceNumber)
      throws IOException {
    DeleteSurvey survey =
        new DeleteSurvey(allDeletes(open, head), new ArrayList<>(), DeleteFileSet.create());
    if (survey.obsolete.isEmpty()) {
      return survey;
    }
    // The new files keep the plan's sequence number, so later equality deletes will apply to them.
    survey.obsolete.removeIf(file -> isLaterEquality(file, plannedSequenceNumber));
    int found = 0;
    try (CloseableIterable<FileScanTask> tasks =
        open.table()
            .newScan()
            .useSnapshot(head.snapshotId())
            .planWith(open.planningPool())
            .planFiles()) {
      for (FileScanTask task : tasks) {
        if (replaced.contains(task.file())) {
          found++;
          survey.addReplaced(task, plannedSequenceNumber);
        } else {
          task.deletes().forEach(survey.obsolete::remove);
        }
      }
    }
    ValidationException.check(
        found >= replaced.size(),
        "Another commit has removed %s of the files that were compacted.",
        replaced.size() - found);
    return survey;
  }

  private void addReplaced(FileScanTask task, long plannedSequenceNumber) {
    if (task.deletes().stream().anyMatch(file -> file.content() == FileContent.POSITION_DELETES)) {
      deletedByPosition.add(task.file());
    }
    task.deletes().stream()
        .filter(file -> isLaterEquality(file, plannedSequenceNumber))
        .forEach(laterEqualityDeletes::add);
  }

  static boolean isLaterEquality(DeleteFile file, long plannedSequenceNumber) {
    return file.content() == FileContent.EQUALITY_DELETES
        && file.dataSequenceNumber() > plannedSequenceNumber;
  }

  private static Set<DeleteFile> allDeletes(OpenTable open, Snapshot head) {
    Table table = open.table();
    Queue<DeleteFile> files = new ConcurrentLinkedQueue<>();
    Tasks.foreach(head.deleteManifests(table.io()))
        .executeWith(open.planningPool())
        .run(
            manifest -> {
              try (ManifestReader<DeleteFile> reader =
                  ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                reader.forEach(file -> files.add(file.copyWithoutStats()));
              } catch (IOException e) {
                throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
              }
            });
    return DeleteFileSet.of(files);
  }
}

package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.Tasks;

/**
 * The files of a pending commit.
 *
 * @param missing the locations of its staged, data and delete files that are gone
 */
record CommitFiles(List<DataFile> data, List<DeleteFile> deletes, List<String> missing) {
  /** Asks storage for each file only if the commit is old, since that costs a request each. */
  static CommitFiles read(OpenTable open, PendingCommit commit, boolean isOld) throws IOException {
    FileIO io = open.table().io();
    List<DataFile> data = new ArrayList<>();
    List<DeleteFile> deletes = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (ManifestFile manifest : commit.manifests()) {
      try {
        if (manifest.content() == ManifestContent.DATA) {
          data.addAll(StagedManifests.read(open.table(), manifest));
        } else {
          deletes.addAll(StagedManifests.readDeletes(open.table(), manifest));
        }
      } catch (IOException | RuntimeException e) {
        if (io.newInputFile(manifest.path()).exists()) {
          throw e;
        }
        missing.add(manifest.path());
      }
    }
    if (isOld) {
      Set<String> gone = ConcurrentHashMap.newKeySet();
      Tasks.foreach(
              Stream.concat(
                  Stream.concat(data.stream(), deletes.stream()).map(ContentFile::location),
                  commit.attachments().stream().map(StagedFile::location)))
          .executeWith(open.planningPool())
          .stopOnFailure()
          .throwFailureWhenFinished()
          .run(
              location -> {
                if (!io.newInputFile(location).exists()) {
                  gone.add(location);
                }
              });
      data.removeIf(file -> gone.contains(file.location()));
      deletes.removeIf(file -> gone.contains(file.location()));
      missing.addAll(gone);
    }
    return new CommitFiles(data, deletes, missing);
  }
}

package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.Tasks;

/**
 * The files of a pending commit.
 *
 * @param missing the locations of its staged manifests and data files that are gone
 */
record CommitFiles(List<DataFile> present, List<String> missing) {
  /** Asks storage for each data file only if the commit is old, since that costs a request each. */
  static CommitFiles read(OpenTable open, PendingCommit commit, boolean isOld) throws IOException {
    FileIO io = open.table().io();
    List<DataFile> files = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (ManifestFile manifest : commit.manifests()) {
      try {
        files.addAll(StagedManifests.read(open.table(), manifest));
      } catch (IOException | RuntimeException e) {
        if (io.newInputFile(manifest.path()).exists()) {
          throw e;
        }
        missing.add(manifest.path());
      }
    }
    if (isOld) {
      Set<String> gone = ConcurrentHashMap.newKeySet();
      Tasks.foreach(files.stream().map(DataFile::location))
          .executeWith(open.planningPool())
          .stopOnFailure()
          .throwFailureWhenFinished()
          .run(
              location -> {
                if (!io.newInputFile(location).exists()) {
                  gone.add(location);
                }
              });
      files.removeIf(file -> gone.contains(file.location()));
      missing.addAll(gone);
    }
    return new CommitFiles(files, missing);
  }
}

package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.Tasks;

/**
 * Passes on the files that Iceberg's expiry gives up, but for those still in use. Iceberg 1.12
 * gives up a Puffin file as soon as one of its deletion vectors has been replaced, and other
 * writers put many in one.
 */
public final class ExpiredFiles {
  private final OpenTable open;
  private final Consumer<String> unused;
  private final Set<String> doubtful = ConcurrentHashMap.newKeySet();

  public ExpiredFiles(OpenTable open, Consumer<String> unused) {
    this.open = open;
    this.unused = unused;
  }

  /** Any thread may call this. */
  public void add(String location) {
    FileFormat format = FileFormat.fromFileName(location);
    if (format == null || format == FileFormat.PUFFIN) {
      doubtful.add(location);
    } else {
      unused.accept(location);
    }
  }

  /** Settles the Puffin files, once the expiry is committed. */
  public void finish() {
    if (doubtful.isEmpty()) {
      return;
    }
    Table table = open.table();
    Set<ManifestFile> manifests = ConcurrentHashMap.newKeySet();
    Tasks.foreach(table.snapshots())
        .executeWith(open.planningPool())
        .run(snapshot -> manifests.addAll(snapshot.deleteManifests(table.io())));
    Tasks.foreach(manifests).executeWith(open.planningPool()).run(this::spareFilesOf);
    doubtful.forEach(unused);
  }

  private void spareFilesOf(ManifestFile manifest) {
    try (ManifestReader<DeleteFile> files =
        ManifestFiles.readDeleteManifest(manifest, open.table().io(), open.table().specs())) {
      files.forEach(file -> doubtful.remove(file.location()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
    }
  }
}

package dev.frazil.flink.sink.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Keeps lists of files in storage until their commit. No snapshot ever refers to one. */
public final class StagedManifests {
  private static final int FORMAT_VERSION = 2;
  private static final long NO_SNAPSHOT = 0;

  private StagedManifests() {}

  /** Writes to the given folder, or else to the table's metadata folder. */
  public static ManifestFile write(
      Table table, @Nullable String folder, PartitionSpec spec, List<DataFile> files)
      throws IOException {
    String name = "frazil-staged-" + UUID.randomUUID() + ".avro";
    String location =
        folder == null
            ? ((HasTableOperations) table).operations().metadataFileLocation(name)
            : LocationUtil.stripTrailingSlash(folder) + "/" + name;
    ManifestWriter<DataFile> writer =
        ManifestFiles.write(FORMAT_VERSION, spec, table.io().newOutputFile(location), NO_SNAPSHOT);
    try (writer) {
      writer.addAll(files);
    }
    return writer.toManifestFile();
  }

  /** Reads by the table's present specs, which widens partition values whose column has widened. */
  static List<DataFile> read(Table table, ManifestFile manifest) throws IOException {
    if (!table.specs().containsKey(manifest.partitionSpecId())) {
      throw new IllegalStateException(
          ("Table %s no longer has partition spec %d, by which the files in %s were written. Start"
                  + " the job again from a checkpoint before them, so that it uses the present spec.")
              .formatted(table.name(), manifest.partitionSpecId(), manifest.path()));
    }
    List<DataFile> files = new ArrayList<>();
    try (ManifestReader<DataFile> reader =
        ManifestFiles.read(manifest, table.io(), table.specs())) {
      reader.forEach(files::add);
    }
    return files;
  }

  /** Logs a failure and goes on: what stays behind is only an orphan file. */
  static void delete(Table table, List<ManifestFile> manifests) {
    if (!manifests.isEmpty()) {
      CatalogUtil.deleteFiles(
          table.io(),
          manifests.stream().map(ManifestFile::path).toList(),
          "staged manifest",
          false);
    }
  }
}

package dev.frazil.flink.sink.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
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
    return fill(
        ManifestFiles.write(FORMAT_VERSION, spec, newFile(table, folder), NO_SNAPSHOT), files);
  }

  public static ManifestFile writeDeletes(
      Table table, @Nullable String folder, PartitionSpec spec, List<DeleteFile> files)
      throws IOException {
    return fill(
        ManifestFiles.writeDeleteManifest(
            FORMAT_VERSION, spec, newFile(table, folder), NO_SNAPSHOT),
        files);
  }

  private static OutputFile newFile(Table table, @Nullable String folder) {
    return table.io().newOutputFile(StagedFile.newLocation(table, folder, "avro"));
  }

  private static <F extends ContentFile<F>> ManifestFile fill(
      ManifestWriter<F> writer, List<F> files) throws IOException {
    try (writer) {
      writer.addAll(files);
    }
    return writer.toManifestFile();
  }

  /** Reads by the table's present specs, which widens partition values whose column has widened. */
  static List<DataFile> read(Table table, ManifestFile manifest) throws IOException {
    return drain(ManifestFiles.read(manifest, table.io(), specs(table, manifest)));
  }

  static List<DeleteFile> readDeletes(Table table, ManifestFile manifest) throws IOException {
    return drain(ManifestFiles.readDeleteManifest(manifest, table.io(), specs(table, manifest)));
  }

  private static Map<Integer, PartitionSpec> specs(Table table, ManifestFile manifest) {
    if (!table.specs().containsKey(manifest.partitionSpecId())) {
      throw new IllegalStateException(
          ("Table %s no longer has partition spec %d, by which the files in %s were written. Start"
                  + " the job again from a checkpoint before them, so that it uses the present spec.")
              .formatted(table.name(), manifest.partitionSpecId(), manifest.path()));
    }
    return table.specs();
  }

  private static <F extends ContentFile<F>> List<F> drain(ManifestReader<F> reader)
      throws IOException {
    List<F> files = new ArrayList<>();
    try (reader) {
      reader.forEach(files::add);
    }
    return files;
  }

  /** Logs a failure and goes on: what stays behind is only an orphan file. */
  static void delete(Table table, PendingCommit commit) {
    List<String> locations =
        Stream.concat(
                commit.manifests().stream().map(ManifestFile::path),
                commit.attachments().stream().map(StagedFile::location))
            .toList();
    if (!locations.isEmpty()) {
      CatalogUtil.deleteFiles(table.io(), locations, "staged", false);
    }
  }
}

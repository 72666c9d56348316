package dev.frazil.flink.sink.internal.commit;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg replaces a partition by dropping the files of that spec alone. Its rows in files of
 * another spec would stay, beside the rows that were meant to replace them.
 */
public final class OlderSpecs {
  private OlderSpecs() {}

  /** Throws if a file of another spec may hold rows of the new files' partitions. */
  public static void refuseOverlap(Table table, @Nullable Snapshot head, List<DataFile> files)
      throws IOException {
    if (head == null) {
      return;
    }
    Map<Integer, List<DataFile>> bySpec = files.stream().collect(groupingBy(DataFile::specId));
    for (PartitionSpec spec : table.specs().values()) {
      List<DataFile> written = bySpec.get(spec.specId());
      if (written != null) {
        refuseOverlap(table, head, spec, written);
      }
    }
  }

  private static void refuseOverlap(
      Table table, Snapshot head, PartitionSpec spec, List<DataFile> written) throws IOException {
    List<Predicate<DataFile>> fields = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      fields.add(mayShareValues(spec, i, written));
    }
    for (ManifestFile manifest : head.dataManifests(table.io())) {
      if (manifest.partitionSpecId() == spec.specId()) {
        continue;
      }
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, table.io(), table.specs())) {
        for (DataFile file : files) {
          ValidationException.check(
              !fields.stream().allMatch(field -> field.test(file)),
              "%s has an older partition spec and may hold rows of the partitions to replace."
                  + " Overwrite by a filter, or rewrite the old files by the present spec first.",
              file.location());
        }
      }
    }
  }

  /** Judges by a file's column bounds whether it may hold a written value of one field. */
  @SuppressWarnings("unchecked")
  private static Predicate<DataFile> mayShareValues(
      PartitionSpec spec, int index, List<DataFile> written) {
    PartitionField field = spec.fields().get(index);
    if (!field.transform().preservesOrder()) {
      return file -> true;
    }
    Type source = spec.schema().findType(field.sourceId());
    NavigableSet<Object> values =
        new TreeSet<>(
            Comparators.forType(field.transform().getResultType(source).asPrimitiveType()));
    for (DataFile file : written) {
      Object value = file.partition().get(index, Object.class);
      if (value == null || NaNUtil.isNaN(value)) {
        return any -> true;
      }
      values.add(value);
    }
    Function<Object, Object> transform = (Function<Object, Object>) field.transform().bind(source);
    return file -> {
      Object lower = bound(file.lowerBounds(), field, source);
      Object upper = bound(file.upperBounds(), field, source);
      return lower == null
          || upper == null
          || !values.subSet(transform.apply(lower), true, transform.apply(upper), true).isEmpty();
    };
  }

  private static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, PartitionField field, Type source) {
    ByteBuffer bytes = bounds == null ? null : bounds.get(field.sourceId());
    return bytes == null ? null : Conversions.fromByteBuffer(source, bytes);
  }
}

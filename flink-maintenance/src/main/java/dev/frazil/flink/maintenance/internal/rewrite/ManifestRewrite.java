package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.flink.internal.tables.GuardedOperations;
import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.StructProjection;

/**
 * Rewrites the data manifests of one partition spec into few, each with a range of partitions, so
 * that planning can pass over most of them.
 *
 * @param sortBy the partition fields that the ranges are of, the most significant first
 */
public record ManifestRewrite(int specId, List<String> sortBy) implements Serializable {

  /** How many manifests a rewrite replaced, and with how many. */
  public record Outcome(int rewritten, int added) {}

  /** Checks the request. No fields to sort by stand for all of the spec's. */
  public static ManifestRewrite of(Table table, int specId, List<String> sortBy) {
    PartitionSpec spec = table.specs().get(specId);
    if (spec == null) {
      throw new IllegalArgumentException(
          "spec_id must be one of %s, got %d".formatted(table.specs().keySet(), specId));
    }
    List<String> fields = spec.fields().stream().map(PartitionField::name).toList();
    if (!fields.containsAll(sortBy)) {
      throw new IllegalArgumentException(
          "sort_by must name partition fields among %s, got %s".formatted(fields, sortBy));
    }
    return new ManifestRewrite(
        specId, sortBy.isEmpty() ? fields : sortBy.stream().distinct().toList());
  }

  public Outcome run(OpenTable open) {
    Table table = open.table();
    Snapshot current = table.currentSnapshot();
    List<ManifestFile> manifests =
        current == null
            ? List.of()
            : current.dataManifests(table.io()).stream().filter(this::isOfSpec).toList();
    long targetBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    long wanted = 1 + manifests.stream().mapToLong(ManifestFile::length).sum() / targetBytes;
    if (manifests.size() <= 1 && wanted == 1) {
      return new Outcome(0, 0);
    }
    AtomicReference<Map<String, String>> summary = new AtomicReference<>(Map.of());
    GuardedOperations.over(
            table,
            base -> {},
            updated -> {
              summary.set(updated.currentSnapshot().summary());
              return updated;
            })
        .rewriteManifests()
        .scanManifestsWith(open.planningPool())
        .rewriteIf(this::isOfSpec)
        .clusterBy(wanted == 1 ? file -> 0 : ranges(open, manifests, wanted))
        .commit();
    return new Outcome(
        PropertyUtil.propertyAsInt(summary.get(), SnapshotSummary.REPLACED_MANIFESTS_COUNT, 0),
        PropertyUtil.propertyAsInt(summary.get(), SnapshotSummary.CREATED_MANIFESTS_COUNT, 0));
  }

  private boolean isOfSpec(ManifestFile manifest) {
    return manifest.partitionSpecId() == specId;
  }

  /** Cuts the partitions into ranges with about as many files each, and numbers the ranges. */
  private Function<DataFile, Object> ranges(
      OpenTable open, List<ManifestFile> manifests, long wanted) {
    Table table = open.table();
    Types.StructType partition = Objects.requireNonNull(table.specs().get(specId)).partitionType();
    Types.StructType key = Types.StructType.of(sortBy.stream().map(partition::field).toList());
    StructProjection projection = StructProjection.create(partition, key);
    NavigableMap<StructLike, Long> files = new TreeMap<>(Comparators.forType(key));
    for (ManifestFile manifest : manifests) {
      try (ManifestReader<DataFile> reader =
          ManifestFiles.read(manifest, table.io(), table.specs())) {
        reader.forEach(file -> files.merge(projection.copyFor(file.partition()), 1L, Long::sum));
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
      }
    }
    long total = files.values().stream().mapToLong(Long::longValue).sum();
    NavigableMap<StructLike, Long> rangeFrom = new TreeMap<>(files.comparator());
    long before = 0;
    for (Map.Entry<StructLike, Long> entry : files.entrySet()) {
      rangeFrom.put(entry.getKey(), before * wanted / total);
      before += entry.getValue();
    }
    // A commit that is tried again may meet partitions that have come since.
    return file -> {
      Map.Entry<StructLike, Long> range =
          rangeFrom.floorEntry(projection.copyFor(file.partition()));
      return range == null ? Long.valueOf(0) : range.getValue();
    };
  }
}

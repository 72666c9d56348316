package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The answer to {@code SHOW PARTITIONS}, with values as they are spelt in the files' paths. */
final class Partitions {
  private Partitions() {}

  static List<CatalogPartitionSpec> list(OpenTable open, CatalogPartitionSpec within)
      throws IOException {
    Set<String> names = new TreeSet<>();
    open.table().specs().values().forEach(spec -> spec.fields().forEach(f -> names.add(f.name())));
    for (String name : within.getPartitionSpec().keySet()) {
      if (!names.contains(name)) {
        throw new IllegalArgumentException(
            "It has no partition field %s, only %s.".formatted(name, names));
      }
    }
    Set<Map<String, String>> partitions = new LinkedHashSet<>();
    try (CloseableIterable<FileScanTask> tasks =
        open.table().newScan().planWith(open.planningPool()).planFiles()) {
      tasks.forEach(task -> partitions.add(partitionOf(task)));
    }
    return partitions.stream()
        .filter(values -> !values.isEmpty())
        .filter(values -> values.entrySet().containsAll(within.getPartitionSpec().entrySet()))
        .map(CatalogPartitionSpec::new)
        .toList();
  }

  private static Map<String, String> partitionOf(FileScanTask task) {
    Map<String, String> values = new LinkedHashMap<>();
    List<PartitionField> fields = task.spec().fields();
    for (int position = 0; position < fields.size(); position++) {
      PartitionField field = fields.get(position);
      if (!field.transform().isVoid()) {
        Type type = task.spec().partitionType().fields().get(position).type();
        values.put(
            field.name(),
            text(field.transform(), type, task.partition().get(position, Object.class)));
      }
    }
    return values;
  }

  @SuppressWarnings("unchecked")
  private static <T> String text(Transform<?, T> transform, Type type, @Nullable Object value) {
    return transform.toHumanString(type, (T) value);
  }
}

package dev.frazil.engine.internal.scan;

import dev.frazil.engine.FileScan;
import dev.frazil.engine.internal.PartitionValues;
import dev.frazil.engine.internal.SchemaWidening;
import dev.frazil.engine.internal.deletes.EqualityFields;
import dev.frazil.engine.internal.filter.BatchFilter;
import dev.frazil.engine.internal.filter.PartitionResidual;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Works out what an engine must read for each task. Does no IO. */
final class TaskPlanner {
  /** Tasks need few different sets of columns; each set that is kept holds spare vectors. */
  private static final int MAX_LAYOUTS = 32;

  private final ScanRequest request;
  private final EqualityFields equalityFields;
  private final @Nullable NameMapping nameMapping;
  private final Expression filter;
  private final Map<Integer, PartitionResidual> residualsBySpec = new HashMap<>();
  private final Map<Set<Integer>, ReadLayout> layouts = new HashMap<>();

  /** What to ask of an engine, and how its batches become the projection's. */
  record Plan(FileScan scan, ReadLayout layout) {}

  TaskPlanner(
      ScanRequest request, EqualityFields equalityFields, @Nullable NameMapping nameMapping) {
    this.nameMapping = nameMapping;
    this.request = request;
    this.equalityFields = equalityFields;
    this.filter =
        Expressions.rewriteNot(
            Binder.bind(
                request.tableSchema().asStruct(), request.filter(), request.caseSensitive()));
  }

  Plan plan(FileScanTask task, long startPosition) {
    if (task.isDataTask()) {
      throw new UnsupportedOperationException(
          "the rows of a metadata table are not in a data file. Read them with Iceberg's DataTask.rows()");
    }
    Expression residual =
        residualsBySpec
            .computeIfAbsent(task.file().specId(), id -> PartitionResidual.of(filter, task.spec()))
            .forPartition(task.file().partition());
    Set<Integer> compared = new TreeSet<>(BatchFilter.fieldIds(residual));
    compared.addAll(EqualityFields.idsOf(task.deletes()));
    if (layouts.size() == MAX_LAYOUTS && !layouts.containsKey(compared)) {
      layouts.clear();
    }
    ReadLayout layout = layouts.computeIfAbsent(compared, this::layoutWith);
    return new Plan(
        new PlannedFileScan(
            task.file(),
            task.start(),
            task.length(),
            startPosition,
            layout.schema(),
            residual,
            constants(task, layout.schema()),
            nameMapping),
        layout);
  }

  private ReadLayout layoutWith(Set<Integer> fieldIds) {
    Types.StructType read =
        Types.StructType.of(
            request.projection().columns().stream()
                .filter(field -> MetadataValues.mayBeStored(field.fieldId()))
                .toList());
    for (int id : fieldIds) {
      read = SchemaWidening.withField(read, equalityFields.schemaWith(id), id);
    }
    return new ReadLayout(request.projection(), read);
  }

  private static Map<Integer, @Nullable Object> constants(FileScanTask task, Schema schema) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int position = 0; position < task.spec().fields().size(); position++) {
      PartitionField field = task.spec().fields().get(position);
      Types.NestedField source = schema.findField(field.sourceId());
      if (source != null && field.transform().isIdentity()) {
        constants.put(
            source.fieldId(),
            PartitionValues.valueAt(task.file().partition(), position, source.type()));
      }
    }
    return Collections.unmodifiableMap(constants);
  }
}

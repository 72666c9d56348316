package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * An UPDATE takes whole rows through Flink, and must not change the columns that it does not set.
 * But Flink's TIME ends at milliseconds, and a timestamp may be declared with fewer digits.
 *
 * @param timeSteps by field id, the number of which a stored time must be a multiple to get through
 */
public record CarriedColumns(Map<Integer, Long> timeSteps) implements Serializable {
  public static final CarriedColumns NONE = new CarriedColumns(Map.of());

  private static final int MILLI_DIGITS = 3;
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;

  /** Refuses a declaration that leaves a field out. */
  public static CarriedColumns of(Table table, RowType declared, Set<String> assigned) {
    Map<Integer, Long> steps = new TreeMap<>();
    for (Types.NestedField column : table.schema().columns()) {
      if (!assigned.contains(column.name())) {
        addSteps(table, column, fieldOf(table, declared, column), steps);
      }
    }
    return new CarriedColumns(steps);
  }

  private static LogicalType fieldOf(Table table, RowType declared, Types.NestedField field) {
    int index = declared.getFieldIndex(field.name());
    if (index < 0) {
      throw new IllegalArgumentException(
          "An UPDATE of table %s would lose the values of %s, which its definition lacks. Declare that column."
              .formatted(table.name(), table.schema().findColumnName(field.fieldId())));
    }
    return declared.getTypeAt(index);
  }

  private static void addSteps(
      Table table, Types.NestedField field, LogicalType declared, Map<Integer, Long> steps) {
    int lostDigits =
        switch (field.type().typeId()) {
          case TIME -> MICRO_DIGITS - MILLI_DIGITS;
          case TIMESTAMP -> MICRO_DIGITS - LogicalTypeChecks.getPrecision(declared);
          case TIMESTAMP_NANO -> NANO_DIGITS - LogicalTypeChecks.getPrecision(declared);
          default -> 0;
        };
    if (lostDigits > 0) {
      steps.put(field.fieldId(), (long) Math.pow(10, lostDigits));
    } else if (declared instanceof RowType row) {
      field
          .type()
          .asStructType()
          .fields()
          .forEach(child -> addSteps(table, child, fieldOf(table, row, child), steps));
    } else if (field.type().isNestedType()) {
      List<LogicalType> children = declared.getChildren();
      for (int child = 0; child < children.size(); child++) {
        addSteps(
            table, field.type().asNestedType().fields().get(child), children.get(child), steps);
      }
    }
  }

  /** Reads the old rows' times, and throws if the new rows cannot have the same. */
  void refuseLoss(Table table, ChangeRows change, List<FileScanTask> files, RowPositions changed)
      throws IOException {
    List<Types.NestedField> columns =
        table.schema().columns().stream()
            .filter(
                column ->
                    TypeUtil.indexById(Types.StructType.of(column)).keySet().stream()
                        .anyMatch(timeSteps::containsKey))
            .toList();
    if (columns.isEmpty()) {
      return;
    }
    change
        .engines()
        .read(
            table,
            new Schema(columns),
            files,
            (file, batch) -> {
              changed.select(file, batch, true);
              for (int column = 0; column < columns.size(); column++) {
                for (int index = 0; index < batch.selectedCount(); index++) {
                  if (isCut(batch.column(column), columns.get(column), batch.selection()[index])) {
                    throw new RefusedChangeException(
                        table,
                        change.rules(),
                        "column %s holds finer times than its type in Flink, which would cut them. SET that column too, if that is fine."
                            .formatted(columns.get(column).name()));
                  }
                }
              }
            });
  }

  private boolean isCut(Vector vector, Types.NestedField field, int row) {
    if (vector.isNull(row)) {
      return false;
    }
    if (!field.type().isNestedType()) {
      Long step = timeSteps.get(field.fieldId());
      return step != null && ((LongVector) vector).values()[row] % step != 0;
    }
    List<Types.NestedField> children = field.type().asNestedType().fields();
    return IntStream.range(0, children.size())
        .anyMatch(child -> isChildCut(vector, child, children.get(child), row));
  }

  private boolean isChildCut(Vector parent, int child, Types.NestedField field, int row) {
    if (parent instanceof RepeatedVector repeated) {
      int start = repeated.starts()[row];
      return IntStream.range(start, start + repeated.lengths()[row])
          .anyMatch(entry -> isCut(repeated.child(child), field, entry));
    }
    return isCut(((StructVector) parent).child(child), field, row);
  }
}

package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.FileScan;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.filter.BatchFilter;
import dev.frazil.vectorized.internal.read.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Decodes the columns of each part of the filter and applies it, before any other column. Later
 * columns then skip the rows that are gone.
 */
final class DecodeOrder {
  private final List<Step> steps = new ArrayList<>();
  private final List<Column> rest;

  private record Step(List<Column> columns, BatchFilter filter) {}

  DecodeOrder(FileScan scan, List<Column> columns) {
    rest = new ArrayList<>(columns);
    for (Expression part : BatchFilter.conjuncts(scan.filter())) {
      Set<Integer> ids = BatchFilter.fieldIds(part);
      List<Column> needed = rest.stream().filter(column -> holdsAny(column.field(), ids)).toList();
      rest.removeAll(needed);
      steps.add(new Step(needed, BatchFilter.of(part, scan.projection())));
    }
  }

  private static boolean holdsAny(NestedField field, Set<Integer> ids) {
    return ids.contains(field.fieldId())
        || (field.type().isStructType()
            && field.type().asStructType().fields().stream().anyMatch(f -> holdsAny(f, ids)));
  }

  void decode(Batch batch, long firstRow) {
    for (Step step : steps) {
      read(step.columns(), batch, firstRow);
      step.filter().apply(batch);
      if (batch.selectedCount() == 0) {
        return;
      }
    }
    read(rest, batch, firstRow);
  }

  private static void read(List<Column> columns, Batch batch, long firstRow) {
    for (Column column : columns) {
      column.read(batch, firstRow);
    }
  }
}

package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.Reasons;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.table.data.columnar.vector.ColumnVector;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A projected field whose values are in the file. */
final class StoredColumn {
  private final int index;
  private final NestedField field;
  private final ColumnDescriptor descriptor;
  private final ValueCopy copy;
  private @Nullable Decoder<?> decoder;

  StoredColumn(int index, NestedField field, Type stored) {
    this.index = index;
    this.field = field;
    boolean flat = stored.isPrimitive() && !stored.isRepetition(Type.Repetition.REPEATED);
    ValueCopy found = flat ? ValueCopies.between(stored.asPrimitiveType(), field.type()) : null;
    if (found == null) {
      throw new IllegalArgumentException(
          "column %s is stored as '%s', which engine 'flink-parquet' cannot read as %s"
              .formatted(field.name(), stored, field.type()));
    }
    this.copy = found;
    int maxDefinitionLevel = stored.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0;
    this.descriptor =
        new ColumnDescriptor(
            new String[] {stored.getName()}, stored.asPrimitiveType(), 0, maxDefinitionLevel);
  }

  ColumnDescriptor descriptor() {
    return descriptor;
  }

  void start(PageReadStore rowGroup, int batchRows) throws IOException {
    PageReader pages = rowGroup.getPageReader(descriptor);
    if (pages.getTotalValueCount() != rowGroup.getRowCount()) {
      throw new IOException(
          "column %s has %d values in a row group of %d rows"
              .formatted(field.name(), pages.getTotalValueCount(), rowGroup.getRowCount()));
    }
    decoder = Decoder.of(descriptor, pages, batchRows);
  }

  void skip(int rows) throws IOException {
    decode(rows);
  }

  void read(Batch batch, int rows) throws IOException {
    ColumnVector from = decode(rows);
    Vector to = batch.column(index);
    try {
      for (int row = 0; row < rows; row++) {
        if (from.isNullAt(row)) {
          to.setNull(row);
        } else {
          copy.apply(from, to, row);
        }
      }
    } catch (ArithmeticException e) {
      throw new IOException(
          "column %s holds a value outside the range of %s".formatted(field.name(), field.type()),
          e);
    }
  }

  private ColumnVector decode(int rows) throws IOException {
    try {
      return Objects.requireNonNull(decoder).next(rows);
    } catch (RuntimeException e) {
      throw new IOException(
          "Flink's readers cannot decode column %s: %s. Try frazil.scan.engine = 'auto'"
              .formatted(field.name(), Reasons.of(e)),
          e);
    }
  }
}

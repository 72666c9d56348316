package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.FileScan;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.AbsentFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.jspecify.annotations.Nullable;

/** The projected columns of one file: those that it stores, and those with one value for all. */
final class Columns {
  private final ParquetFileReader file;
  private final int batchRows;
  private final List<StoredColumn> stored = new ArrayList<>();
  private final List<Constant> constants = new ArrayList<>();

  private record Constant(int index, Type type, @Nullable Object value) {}

  Columns(FileScan scan, ParquetFileReader file, int batchRows) {
    this.file = file;
    this.batchRows = batchRows;
    Map<Integer, org.apache.parquet.schema.Type> byId =
        FieldIds.of(file.getFileMetaData().getSchema(), scan.nameMapping());
    List<NestedField> fields = scan.projection().columns();
    for (int index = 0; index < fields.size(); index++) {
      NestedField field = fields.get(index);
      org.apache.parquet.schema.Type column = byId.get(field.fieldId());
      if (scan.constants().containsKey(field.fieldId())) {
        constants.add(new Constant(index, field.type(), scan.constants().get(field.fieldId())));
      } else if (column == null || field.type().typeId() == Type.TypeID.UNKNOWN) {
        Object value = AbsentFields.valueOf(field, scan.file().location());
        constants.add(new Constant(index, field.type(), value));
      } else {
        stored.add(new StoredColumn(index, field, column));
      }
    }
    file.setRequestedSchema(stored.stream().map(StoredColumn::descriptor).toList());
  }

  /** Fetches a row group. Flink's readers cannot skip, so rows to leave out are decoded. */
  void startRowGroup(int index, long rowsToSkip) throws IOException {
    if (stored.isEmpty()) {
      return;
    }
    PageReadStore pages = file.readRowGroup(index);
    for (StoredColumn column : stored) {
      column.start(pages, batchRows);
      for (long left = rowsToSkip; left > 0; left -= batchRows) {
        column.skip((int) Math.min(left, batchRows));
      }
    }
  }

  /** Fills the batch's vectors with at most this many rows, and returns how many. */
  int read(Batch batch, long maxRows) throws IOException {
    int rows = (int) Math.min(maxRows, Math.min(batchRows, batch.capacity()));
    for (StoredColumn column : stored) {
      column.read(batch, rows);
    }
    for (Constant constant : constants) {
      VectorValues.fill(batch.column(constant.index()), constant.type(), 0, rows, constant.value());
    }
    return rows;
  }
}

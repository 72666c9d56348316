package dev.frazil.iceberg.internal.read;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.iceberg.internal.GenericValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads one file with Iceberg's reader, which is opened for the first batch. */
public final class RecordBatchReader implements BatchReader {
  private static final int MAX_COLUMN_BYTES_PER_BATCH = 8 << 20;

  /**
   * Iceberg's readers give stored lineage only along with values to inherit. No stored value is
   * negative, so what is inherited from this one can be turned back into null.
   */
  private static final long NOT_STORED = Long.MIN_VALUE;

  private final ScanContext context;
  private final FileScan scan;
  private final List<NestedField> columns;
  private final CloseableGroup resources = new CloseableGroup();
  private @Nullable CloseableIterator<Record> records;
  private @Nullable Record next;

  public RecordBatchReader(ScanContext context, FileScan scan) {
    this.context = context;
    this.scan = scan;
    this.columns = scan.projection().columns();
  }

  @Override
  public boolean next(Batch batch) throws IOException {
    batch.reset();
    try {
      int rows = 0;
      for (Record record = peek(); record != null && hasRoom(batch, rows); record = peek()) {
        long position = record.get(columns.size(), Long.class);
        if (rows == 0) {
          batch.setFirstPosition(position);
        } else if (position != batch.position(rows)) {
          break;
        }
        if (position >= scan.startPosition()) {
          copy(record, batch, rows++);
        }
        next = null;
      }
      batch.setRowCount(rows);
      return rows > 0;
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static boolean hasRoom(Batch batch, int rows) {
    for (int column = 0; column < batch.columnCount(); column++) {
      if (batch.column(column) instanceof BytesVector bytes
          && bytes.usedBytes() >= MAX_COLUMN_BYTES_PER_BATCH) {
        return false;
      }
    }
    return rows < batch.capacity();
  }

  private void copy(Record record, Batch batch, int row) {
    for (int column = 0; column < columns.size(); column++) {
      NestedField field = columns.get(column);
      Object value = record.get(column);
      if (scan.constants().containsKey(field.fieldId())) {
        value = scan.constants().get(field.fieldId());
      } else if (isLineage(field) && value instanceof Long number && number < 0) {
        value = null;
      } else {
        value = GenericValues.toInternal(field.type(), value, scan.constants());
      }
      VectorValues.set(batch.column(column), field.type(), row, value);
    }
  }

  private static boolean isLineage(NestedField field) {
    return field.fieldId() == MetadataColumns.ROW_ID.fieldId()
        || field.fieldId() == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId();
  }

  private @Nullable Record peek() {
    if (records == null) {
      CloseableIterable<Record> all = builder().build();
      resources.addCloseable(all);
      records = all.iterator();
      resources.addCloseable(records);
    }
    if (next == null && records.hasNext()) {
      next = records.next();
    }
    return next;
  }

  private ReadBuilder<Record, ?> builder() {
    List<NestedField> withPosition = new ArrayList<>();
    for (NestedField column : columns) {
      // Fields match by id, so a table's own column of the position's name can take another.
      boolean clashes = column.name().equals(MetadataColumns.ROW_POSITION.name());
      withPosition.add(
          clashes ? NestedField.from(column).withName("_pos_" + column.fieldId()).build() : column);
    }
    withPosition.add(MetadataColumns.ROW_POSITION);
    Schema projection = new Schema(withPosition);
    Map<Integer, @Nullable Object> constants = new HashMap<>(scan.constants());
    if (columns.stream().anyMatch(RecordBatchReader::isLineage)) {
      constants.put(MetadataColumns.ROW_ID.fieldId(), NOT_STORED);
      constants.put(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), NOT_STORED);
    }
    ReadBuilder<Record, ?> builder =
        FormatModelRegistry.readBuilder(
            scan.file().format(), Record.class, context.inputFile(scan.file()));
    builder
        .project(projection)
        .split(scan.startByte(), scan.lengthBytes())
        .idToConstant(constants)
        .filter(PruningFilter.of(scan, projection));
    return scan.nameMapping() == null ? builder : builder.withNameMapping(scan.nameMapping());
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}

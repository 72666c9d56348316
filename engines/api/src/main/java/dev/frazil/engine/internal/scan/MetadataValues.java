package dev.frazil.engine.internal.scan;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.PartitionValues;
import dev.frazil.engine.internal.VectorValues;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Fills in the metadata columns of one data file's batches. */
final class MetadataValues {
  private static final int FILE = MetadataColumns.FILE_PATH.fieldId();
  private static final int POSITION = MetadataColumns.ROW_POSITION.fieldId();
  private static final int SPEC_ID = MetadataColumns.SPEC_ID.fieldId();
  private static final int PARTITION = MetadataColumns.PARTITION_COLUMN_ID;
  private static final int ROW_ID = MetadataColumns.ROW_ID.fieldId();
  private static final int SEQUENCE_NUMBER = MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId();

  private final DataFile file;
  private final PartitionSpec spec;

  MetadataValues(DataFile file, PartitionSpec spec) {
    this.file = file;
    this.spec = spec;
  }

  /** Returns whether a file may hold the column. Row lineage is stored once a row is rewritten. */
  static boolean mayBeStored(int fieldId) {
    return !MetadataColumns.isMetadataColumn(fieldId)
        || fieldId == ROW_ID
        || fieldId == SEQUENCE_NUMBER;
  }

  void fill(Batch batch) {
    List<Types.NestedField> fields = batch.schema().columns();
    for (int index = 0; index < fields.size(); index++) {
      // Metadata columns have the highest ids, and the lineage columns the lowest of those.
      if (fields.get(index).fieldId() >= SEQUENCE_NUMBER) {
        fill(fields.get(index), batch.column(index), batch);
      }
    }
  }

  private void fill(Types.NestedField field, Vector vector, Batch batch) {
    int id = field.fieldId();
    int rows = batch.rowCount();
    Long firstRowId = file.firstRowId();
    if (id == FILE) {
      VectorValues.fill(vector, field.type(), 0, rows, file.location());
    } else if (id == SPEC_ID) {
      VectorValues.fill(vector, field.type(), 0, rows, file.specId());
    } else if (id == PARTITION) {
      fillPartition((StructVector) vector, field.type().asStructType(), rows);
    } else if (id == POSITION) {
      long[] values = ((LongVector) vector).values();
      for (int row = 0; row < rows; row++) {
        values[row] = batch.position(row);
      }
    } else if (id == MetadataColumns.IS_DELETED.fieldId()) {
      VectorValues.fill(vector, field.type(), 0, rows, false);
    } else if (id == ROW_ID && firstRowId != null) {
      inherit((LongVector) vector, rows, firstRowId + batch.position(0), 1);
    } else if (id == SEQUENCE_NUMBER && firstRowId != null) {
      inherit((LongVector) vector, rows, sequenceNumber(file.dataSequenceNumber()), 0);
    }
  }

  private static long sequenceNumber(@Nullable Long known) {
    if (known == null) {
      throw new IllegalArgumentException(
          "The task lacks the file's data sequence number, which _last_updated_sequence_number"
              + " needs. Tasks lose it in Iceberg's JSON form; plan them again");
    }
    return known;
  }

  private static void inherit(LongVector vector, int rows, long first, int step) {
    if (vector.mayHaveNulls()) {
      boolean[] nulls = vector.nullsToFill();
      for (int row = 0; row < rows; row++) {
        if (nulls[row]) {
          nulls[row] = false;
          vector.values()[row] = first + (long) row * step;
        }
      }
    }
  }

  /** The column has the fields of all specs; those that the file's spec lacks are null. */
  private void fillPartition(StructVector vector, Types.StructType type, int rows) {
    if (type.fields().isEmpty()) {
      VectorValues.fill(vector, type, 0, rows, null);
    }
    for (int child = 0; child < type.fields().size(); child++) {
      Types.NestedField field = type.fields().get(child);
      Object value = null;
      for (int position = 0; position < spec.fields().size(); position++) {
        if (spec.fields().get(position).fieldId() == field.fieldId()) {
          value = PartitionValues.valueAt(file.partition(), position, field.type());
        }
      }
      VectorValues.fill(vector.child(child), field.type(), 0, rows, value);
    }
  }
}

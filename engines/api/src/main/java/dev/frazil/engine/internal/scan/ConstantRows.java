package dev.frazil.engine.internal.scan;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import java.util.List;
import org.apache.iceberg.types.Types;

/** The rows of a file that need not be opened, since its manifest says all that is asked for. */
final class ConstantRows implements BatchReader {
  private final FileScan scan;
  private long position;

  ConstantRows(FileScan scan) {
    this.scan = scan;
    this.position = scan.startPosition();
  }

  static boolean canServe(FileScan scan) {
    List<Long> offsets = scan.file().splitOffsets();
    long firstRowByte = offsets == null || offsets.isEmpty() ? 0 : offsets.get(0);
    // Files that were imported without being counted have a record count of 0 or -1.
    return scan.file().recordCount() > 0
        && scan.startByte() <= firstRowByte
        && scan.lengthBytes() >= scan.file().fileSizeInBytes() - scan.startByte()
        && scan.projection().columns().stream()
            .allMatch(field -> scan.constants().containsKey(field.fieldId()));
  }

  @Override
  public boolean next(Batch batch) {
    batch.reset();
    int rows = (int) Math.min(batch.capacity(), scan.file().recordCount() - position);
    if (rows <= 0) {
      return false;
    }
    for (int index = 0; index < batch.columnCount(); index++) {
      Types.NestedField field = scan.projection().columns().get(index);
      VectorValues.fill(
          batch.column(index), field.type(), 0, rows, scan.constants().get(field.fieldId()));
    }
    batch.setFirstPosition(position);
    batch.setRowCount(rows);
    position += rows;
    return true;
  }

  @Override
  public void close() {}
}

package dev.frazil.flink.sink.internal.change;

import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableHandle;
import dev.frazil.flink.sink.internal.write.RowWriter;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes rows that end with the file and the position of an old row. It stages those, and for an
 * UPDATE passes the fields before them on as a new row.
 */
public final class RowChangeWriter implements CommittingSinkWriter<RowData, WrittenFiles> {
  private final SinkTarget target;
  private final @Nullable String stagingFolder;
  private final int fileField;
  private final @Nullable RowWriter newRows;
  private final ProjectedRowData newRow;
  private RowPositions oldRows = new RowPositions();

  // Rows come file by file, so this spares decoding a path for each.
  private @Nullable StringData lastFile;
  private RoaringBitmap lastPositions = new RoaringBitmap();

  public RowChangeWriter(
      SinkTarget target,
      @Nullable String stagingFolder,
      int fileField,
      @Nullable RowWriter newRows) {
    this.target = target;
    this.stagingFolder = stagingFolder;
    this.fileField = fileField;
    this.newRows = newRows;
    this.newRow = ProjectedRowData.from(IntStream.range(0, fileField).toArray());
  }

  @Override
  public void write(RowData row, Context context) throws IOException {
    StringData file = row.getString(fileField);
    if (!file.equals(lastFile)) {
      lastFile = ((BinaryStringData) file).copy();
      lastPositions = oldRows.in(file.toString());
    }
    long position = row.getLong(fileField + 1);
    if (position > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "Cannot change rows of table %s beyond position %d of file %s. Compact it into smaller files."
              .formatted(target.name(), Integer.MAX_VALUE, file));
    }
    lastPositions.add((int) position);
    if (newRows != null) {
      newRow.replaceRow(row).setRowKind(RowKind.INSERT);
      newRows.write(newRow, context);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws IOException {
    if (newRows != null) {
      newRows.flush(endOfInput);
    }
  }

  @Override
  public Collection<WrittenFiles> prepareCommit() throws IOException {
    List<WrittenFiles> written =
        new ArrayList<>(newRows == null ? List.of() : newRows.prepareCommit());
    if (lastFile != null) {
      try (TableHandle handle = new TableHandle(target)) {
        Table table = handle.open().table();
        StagedFile staged =
            oldRows.stage(table.io(), StagedFile.newLocation(table, stagingFolder, "rows"));
        written.add(new WrittenFiles(List.of(), List.of(), List.of(staged)));
      }
      oldRows = new RowPositions();
      lastFile = null;
    }
    return written;
  }

  @Override
  public void close() throws IOException {
    if (newRows != null) {
      newRows.close();
    }
  }
}

package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.batch.Batch;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;

/** Reads the row groups of a byte range in turn. The file is opened for the first batch. */
final class SplitReader implements BatchReader {
  private final ScanContext context;
  private final FileScan scan;
  private @Nullable ParquetFileReader file;
  private @Nullable Columns columns;
  private int nextGroup;
  private long position;
  private long groupEnd;

  SplitReader(ScanContext context, FileScan scan) {
    this.context = context;
    this.scan = scan;
  }

  @Override
  public boolean next(Batch batch) throws IOException {
    batch.reset();
    if (file == null) {
      file = ParquetFileReader.open(new ParquetInput(context.inputFile(scan.file())), options());
    }
    if (columns == null) {
      columns = new Columns(scan, file, batch.capacity());
    }
    if (position == groupEnd && !startNextGroup(file.getRowGroups(), columns)) {
      return false;
    }
    int rows = columns.read(batch, groupEnd - position);
    batch.setFirstPosition(position);
    batch.setRowCount(rows);
    position += rows;
    return true;
  }

  private static ParquetReadOptions options() {
    return ParquetReadOptions.builder(new PlainParquetConfiguration())
        .usePageChecksumVerification(true)
        .build();
  }

  private boolean startNextGroup(List<BlockMetaData> groups, Columns target) throws IOException {
    while (nextGroup < groups.size()) {
      int index = nextGroup++;
      long groupStart = groupEnd;
      groupEnd += groups.get(index).getRowCount();
      position = Math.max(groupStart, scan.startPosition());
      if (position < groupEnd && isInSplit(groups.get(index))) {
        target.startRowGroup(index, position - groupStart);
        return true;
      }
    }
    position = groupEnd;
    return false;
  }

  private boolean isInSplit(BlockMetaData group) {
    long middle = group.getStartingPos() + group.getCompressedSize() / 2;
    return middle >= scan.startByte() && middle - scan.startByte() < scan.lengthBytes();
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}

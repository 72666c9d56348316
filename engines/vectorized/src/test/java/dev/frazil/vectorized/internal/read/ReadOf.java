package dev.frazil.vectorized.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.PlannedFileScan;
import dev.frazil.engine.internal.scan.StorageAccess;
import dev.frazil.io.IoScope;
import dev.frazil.io.LocalFileIO;
import dev.frazil.testing.data.NormalForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;

/** One file read by the engine alone, with nothing above it that could hide a fault. */
final class ReadOf {
  private final DataFile file;
  private final Schema projection;
  private FileIO io = new LocalFileIO();
  private Expression filter = Expressions.alwaysTrue();
  private NameMapping mapping;
  private long startByte;
  private long lengthBytes;
  private long startPosition;
  private int batchRows = 1024;

  private final List<Long> positions = new ArrayList<>();
  private long decodedRows;
  private long requests;
  private long bytesRead;

  ReadOf(DataFile file, Schema projection) {
    this.file = file;
    this.projection = projection;
    this.lengthBytes = file.fileSizeInBytes();
  }

  ReadOf(Path path, Schema projection) throws IOException {
    this(dataFile(path.toString(), Files.size(path)), projection);
  }

  static DataFile dataFile(String location, long bytes) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(bytes)
        .withRecordCount(1)
        .build();
  }

  static FileScanner scanner(IoScope scope) {
    return new VectorizedScanEngine()
        .open(new StorageAccess(scope, PlaintextEncryptionManager.instance()));
  }

  ReadOf through(FileIO storage) {
    io = storage;
    return this;
  }

  ReadOf where(Expression unbound) {
    filter = Binder.bind(projection.asStruct(), Expressions.rewriteNot(unbound), true);
    return this;
  }

  ReadOf byName() {
    mapping = MappingUtil.create(projection);
    return this;
  }

  ReadOf split(long start, long length) {
    startByte = start;
    lengthBytes = length;
    return this;
  }

  ReadOf from(long position) {
    startPosition = position;
    return this;
  }

  ReadOf batchRows(int rows) {
    batchRows = rows;
    return this;
  }

  FileScan scan() {
    return new PlannedFileScan(
        file, startByte, lengthBytes, startPosition, projection, filter, Map.of(), mapping);
  }

  void forEachBatch(Consumer<Batch> consumer) throws IOException {
    try (IoScope scope = IoScope.open(io);
        FileScanner scanner = scanner(scope);
        BatchReader reader = scanner.open(scan())) {
      Batch batch = new Batch(projection, batchRows);
      reader.prefetch();
      while (reader.next(batch)) {
        assertThat(reader.filteredExactly()).isTrue();
        decodedRows += batch.rowCount();
        consumer.accept(batch);
      }
      requests = scope.stats().requests();
      bytesRead = scope.stats().bytesRead();
    }
  }

  /** Returns the selected rows in {@link NormalForm}. */
  List<List<Object>> rows() throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    forEachBatch(
        batch -> {
          rows.addAll(rowsOf(batch));
          for (int i = 0; i < batch.selectedCount(); i++) {
            positions.add(batch.position(batch.selection()[i]));
          }
        });
    return rows;
  }

  static List<List<Object>> rowsOf(Batch batch) {
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < batch.selectedCount(); i++) {
      List<Object> row = new ArrayList<>();
      for (int column = 0; column < batch.columnCount(); column++) {
        Type type = batch.schema().columns().get(column).type();
        row.add(
            NormalForm.value(
                type, VectorValues.get(batch.column(column), type, batch.selection()[i])));
      }
      rows.add(row);
    }
    return rows;
  }

  List<Long> positions() {
    return positions;
  }

  /** Returns the rows that reached a batch, selected or not: those that pruning left. */
  long decodedRows() {
    return decodedRows;
  }

  long requests() {
    return requests;
  }

  long bytesRead() {
    return bytesRead;
  }
}

package dev.frazil.flink.source.internal.metadata;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** The rows of one position delete file or deletion vector, which Iceberg leaves to engines. */
final class PositionDeleteRows {
  private static final int BATCH_ROWS = 1024;

  private final Table table;
  private final DeleteFile file;
  private final Schema scanned;
  private final GenericRecord row;

  PositionDeleteRows(Table table, PositionDeletesScanTask task, Schema scanned) {
    this.table = table;
    this.file = task.file();
    this.scanned = scanned;
    this.row = GenericRecord.create(scanned);
    set(MetadataColumns.SPEC_ID_COLUMN_ID, file.specId());
    set(MetadataColumns.FILE_PATH_COLUMN_ID, file.location());
    set(MetadataColumns.CONTENT_OFFSET_COLUMN_ID, file.contentOffset());
    set(MetadataColumns.CONTENT_SIZE_IN_BYTES_COLUMN_ID, file.contentSizeInBytes());
    set(
        MetadataColumns.PARTITION_COLUMN_ID,
        PartitionUtil.coercePartition(
            Partitioning.partitionType(table), table.specs().get(file.specId()), file.partition()));
  }

  /** Returns the rows, each valid until the next. */
  CloseableIterable<StructLike> open() {
    return ContentFileUtil.isDV(file) ? vectorRows() : fileRows();
  }

  private CloseableIterable<StructLike> vectorRows() {
    byte[] bytes = new byte[Math.toIntExact(file.contentSizeInBytes())];
    try (SeekableInputStream stream =
        EncryptingFileIO.combine(table.io(), table.encryption()).newInputFile(file).newStream()) {
      stream.seek(file.contentOffset());
      IOUtil.readFully(stream, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot read table %s, delete file %s".formatted(table.name(), file.location()), e);
    }
    Roaring64Bitmap positions = new Roaring64Bitmap();
    PositionDeleteIndex.deserialize(bytes, file).forEach(positions::addLong);
    set(MetadataColumns.DELETE_FILE_PATH.fieldId(), file.referencedDataFile());
    return CloseableIterable.transform(
        CloseableIterable.withNoopClose((Iterable<Long>) positions::iterator),
        position -> set(MetadataColumns.DELETE_FILE_POS.fieldId(), position));
  }

  /** The engines read the file as they would a data file with these columns. */
  private CloseableIterable<StructLike> fileRows() {
    List<Types.NestedField> stored =
        new ArrayList<>(List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS));
    Optional.ofNullable(scanned.findField(MetadataColumns.DELETE_FILE_ROW_FIELD_ID))
        .ifPresent(stored::add);
    Schema schema = new Schema(stored);
    IoScope scope = IoScope.open(table.io());
    TableScanner scanner =
        TableScanner.open(
            new ScanRequest(
                table,
                schema,
                schema,
                Expressions.alwaysTrue(),
                true,
                null,
                EngineChoice.AUTO,
                BATCH_ROWS),
            scope);
    scanner.add(asDataFile(schema), 0);
    Batch batch = scanner.newBatch();
    Iterable<StructLike> rows =
        () ->
            Stream.generate(() -> batch)
                .takeWhile(empty -> fill(scanner, empty))
                .flatMap(this::rowsOf)
                .iterator();
    return CloseableIterable.combine(
        rows,
        () -> {
          try (scope) {
            scanner.close();
          }
        });
  }

  private FileScanTask asDataFile(Schema schema) {
    PartitionSpec spec = PartitionSpec.unpartitioned();
    return new BaseFileScanTask(
        DataFiles.builder(spec)
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withRecordCount(file.recordCount())
            .withEncryptionKeyMetadata(file.keyMetadata())
            .build(),
        new DeleteFile[0],
        SchemaParser.toJson(schema),
        PartitionSpecParser.toJson(spec),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
  }

  private static boolean fill(TableScanner scanner, Batch batch) {
    try {
      return scanner.next(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** A stream's iterator holds all of a batch's rows at once, so each is a copy. */
  private Stream<StructLike> rowsOf(Batch batch) {
    return Arrays.stream(batch.selection(), 0, batch.selectedCount())
        .mapToObj(
            index -> {
              for (int column = 0; column < batch.columnCount(); column++) {
                Types.NestedField field = batch.schema().columns().get(column);
                set(field.fieldId(), VectorValues.get(batch.column(column), field.type(), index));
              }
              return row.copy();
            });
  }

  private StructLike set(int fieldId, @Nullable Object value) {
    Types.NestedField field = scanned.asStruct().field(fieldId);
    if (field != null) {
      row.setField(field.name(), value);
    }
    return row;
  }
}

package dev.frazil.engine.contract;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.TypeUtil;

/** Delete files from Iceberg's own writers. */
public final class ReferenceDeletes {
  private ReferenceDeletes() {}

  /** Writes keys, whose schema is a selection of the table's, for the partition of a data file. */
  public static DeleteFile writeEquality(
      Table table, DataFile neighbour, Schema keySchema, Iterable<Record> keys) throws IOException {
    int[] ids =
        TypeUtil.getProjectedIds(keySchema).stream()
            .filter(id -> keySchema.findType(id).isPrimitiveType())
            .mapToInt(Integer::intValue)
            .toArray();
    EqualityDeleteWriter<Record> writer =
        writers(table)
            .equalityFieldIds(ids)
            .equalityDeleteRowSchema(keySchema)
            .build()
            .newEqualityDeleteWriter(
                newFile(table), spec(table, neighbour), partition(table, neighbour));
    try (writer) {
      writer.write(keys);
    }
    return writer.toDeleteFile();
  }

  public static void deleteKeys(
      Table table, DataFile neighbour, Schema keySchema, Iterable<Record> keys) throws IOException {
    table.newRowDelta().addDeletes(writeEquality(table, neighbour, keySchema, keys)).commit();
  }

  /**
   * Deletes positions in data files of one partition: with one position delete file, or from format
   * 3 on with one Puffin file.
   */
  public static void deletePositions(
      Table table, Map<DataFile, ? extends Collection<Long>> positions) throws IOException {
    DataFile any = positions.keySet().iterator().next();
    Map<String, TreeSet<Long>> sorted = new TreeMap<>();
    positions.forEach((file, list) -> sorted.put(file.location(), new TreeSet<>(list)));
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    if (TableUtil.formatVersion(table) >= 3) {
      BaseDVFileWriter writer =
          new BaseDVFileWriter(
              OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
              location -> presentDeletes(table, location));
      try (writer) {
        sorted.forEach(
            (location, list) ->
                list.forEach(
                    at -> writer.delete(location, at, spec(table, any), partition(table, any))));
      }
      writer.result().deleteFiles().forEach(delta::addDeletes);
      writer.result().rewrittenDeleteFiles().forEach(delta::removeDeletes);
    } else {
      PositionDeleteWriter<Record> writer =
          writers(table)
              .build()
              .newPositionDeleteWriter(newFile(table), spec(table, any), partition(table, any));
      try (writer) {
        sorted.forEach(
            (location, list) ->
                list.forEach(
                    at -> writer.write(PositionDelete.<Record>create().set(location, at))));
      }
      delta.addDeletes(writer.toDeleteFile());
    }
    delta.commit();
  }

  private static PositionDeleteIndex presentDeletes(Table table, String location) {
    List<DeleteFile> present = new ArrayList<>();
    for (FileScanTask task : Scan.plan(table.newScan())) {
      if (task.file().location().equals(location)) {
        task.deletes().stream()
            .filter(file -> file.equalityFieldIds() == null)
            .forEach(present::add);
      }
    }
    return present.isEmpty()
        ? null
        : new BaseDeleteLoader(table.io()::newInputFile).loadPositionDeletes(present, location);
  }

  private static GenericFileWriterFactory.Builder writers(Table table) {
    return new GenericFileWriterFactory.Builder(table).deleteFileFormat(format(table));
  }

  private static EncryptedOutputFile newFile(Table table) {
    return OutputFileFactory.builderFor(table, 0, 0)
        .format(format(table))
        .suffix("deletes")
        .build()
        .newOutputFile();
  }

  private static FileFormat format(Table table) {
    return FileFormat.fromString(
        table.properties().getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, "parquet"));
  }

  private static PartitionSpec spec(Table table, DataFile file) {
    return table.specs().get(file.specId());
  }

  private static StructLike partition(Table table, DataFile file) {
    return spec(table, file).fields().isEmpty() ? null : file.partition();
  }
}

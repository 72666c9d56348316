package dev.frazil.testing.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Iceberg's own writer and reader of generic records, the second implementation in tests. */
public final class Reference {
  private Reference() {}

  /** Writes and commits the records, as one file for each partition. */
  public static List<DataFile> append(Table table, Iterable<Record> records) {
    List<DataFile> files = write(table, records);
    commit(table, files);
    return files;
  }

  /** Writes one file for each partition, in the table's format and by its properties. */
  public static List<DataFile> write(Table table, Iterable<Record> records) {
    Map<String, String> properties = table.properties();
    FileFormat format =
        FileFormat.fromString(
            properties.getOrDefault(
                TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
    FanoutDataWriter<Record> writer =
        new FanoutDataWriter<>(
            new GenericFileWriterFactory.Builder(table).dataFileFormat(format).build(),
            OutputFileFactory.builderFor(table, 0, 0).format(format).build(),
            table.io(),
            Long.MAX_VALUE);
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
    try (writer) {
      for (Record record : records) {
        key.partition(wrapper.wrap(record));
        writer.write(record, table.spec(), key);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result().dataFiles();
  }

  public static void commit(Table table, Iterable<DataFile> files) {
    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();
  }

  /** Refreshes the table and reads all of its rows. */
  public static List<Record> read(Table table) {
    table.refresh();
    return read(IcebergGenerics.read(table));
  }

  public static List<Record> read(IcebergGenerics.ScanBuilder scan) {
    List<Record> records = new ArrayList<>();
    try (CloseableIterable<Record> rows = scan.build()) {
      rows.forEach(records::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return records;
  }
}

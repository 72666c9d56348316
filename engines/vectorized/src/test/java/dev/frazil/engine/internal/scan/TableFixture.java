package dev.frazil.engine.internal.scan;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.StorageProbe;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Small tables, written out by hand, on storage that counts its calls. */
abstract class TableFixture {
  static final String AUTO = "auto";

  final StorageProbe probe = StorageProbe.create();
  @TempDir Path folder;

  @AfterEach
  void closeProbe() {
    probe.close();
  }

  Table table(Schema schema, int formatVersion) {
    return table(schema, PartitionSpec.unpartitioned(), formatVersion);
  }

  Table table(Schema schema, PartitionSpec spec, int formatVersion) {
    return TempTables.create(
        folder,
        schema,
        spec,
        Map.of(TableProperties.FORMAT_VERSION, Integer.toString(formatVersion)),
        probe.newFileIO());
  }

  /** Appends rows of one partition, and returns their file. */
  static DataFile append(Table table, List<?>... rows) {
    return Reference.append(table, records(table.schema(), rows)).get(0);
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static List<Record> records(Schema schema, List<?>... rows) {
    return Arrays.stream(rows).map(row -> record(schema.asStruct(), row)).toList();
  }

  private static Record record(Types.StructType type, List<?> values) {
    Record record = GenericRecord.create(type);
    for (int index = 0; index < values.size(); index++) {
      record.set(
          index,
          values.get(index) instanceof List<?> nested
              ? record(type.fields().get(index).type().asStructType(), nested)
              : values.get(index));
    }
    return record;
  }
}

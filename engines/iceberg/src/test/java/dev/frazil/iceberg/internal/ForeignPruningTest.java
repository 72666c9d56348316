package dev.frazil.iceberg.internal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.contract.Scan;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A filter keeps its rows where the file's statistics are not in the column's type. */
class ForeignPruningTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int64 x (TIMESTAMP(MILLIS,false)) | timestamp | 7000000",
        "int64 x (TIMESTAMP(NANOS,false)) | timestamp | 7",
        "int32 x | long | 7000"
      })
  void findsTheStoredValue(String column, String type, long expected) throws IOException {
    MessageType stored =
        MessageTypeParser.parseMessageType("message m {optional " + column + " = 1;}");
    Path file = folder.resolve("foreign.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(stored)
            .withBloomFilterEnabled(true)
            .build()) {
      Group row = new SimpleGroup(stored);
      writer.write(column.startsWith("int32") ? row.append("x", 7000) : row.append("x", 7000L));
    }
    Table table =
        TempTables.create(folder, new Schema(optional(1, "x", Types.fromPrimitiveString(type))));
    Reference.commit(
        table,
        List.of(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1)
                .build()));

    assertThat(new Scan(table, "iceberg").filter(Expressions.equal("x", expected)).rows())
        .containsExactly(List.of(expected));
  }
}

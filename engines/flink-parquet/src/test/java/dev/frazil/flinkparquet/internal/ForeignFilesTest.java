package dev.frazil.flinkparquet.internal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.Scan;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files of one column that parquet-java writes as Iceberg's writer would not. */
class ForeignFilesTest {
  private static final Binary MINUS_TWO = Binary.fromConstantByteArray(new byte[] {-1, -2});

  @TempDir Path folder;

  static Stream<Arguments> conversions() {
    return Stream.of(
        Arguments.of("int32 v (INTEGER(32,false))", -1, "long", 4_294_967_295L),
        Arguments.of("int32 v (DATE)", -1, "timestamp", -86_400_000_000L),
        Arguments.of("int32 v (TIME(MILLIS,true))", 5, "time", 5000L),
        Arguments.of("int64 v (TIMESTAMP(MILLIS,true))", -5L, "timestamptz", -5000L),
        Arguments.of("int64 v (TIMESTAMP(NANOS,true))", -1500L, "timestamptz", -2L),
        Arguments.of("int96 v", new NanoTime(2_440_589, 7001), "timestamptz", 86_400_000_007L),
        Arguments.of("int96 v", new NanoTime(2_440_587, 1), "timestamp_ns", -86_399_999_999_999L),
        Arguments.of("int32 v (DECIMAL(4,2))", -2, "decimal(30,2)", new BigDecimal("-0.02")),
        Arguments.of(
            "binary v (DECIMAL(4,2))", MINUS_TWO, "decimal(9,2)", new BigDecimal("-0.02")));
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void convertsPlainAndDictionaryPages(String stored, Object value, String type, Object expected)
      throws IOException {
    List<Object> values = Arrays.asList(value, null, value, value, value, value);
    for (boolean dictionary : List.of(false, true)) {
      Table table =
          table(type, "optional " + stored, values, w -> w.withDictionaryEncoding(dictionary));

      assertThat(read(table))
          .containsExactly(expected, null, expected, expected, expected, expected);
    }
  }

  static Stream<Arguments> misfits() {
    return Stream.of(
        Arguments.of("optional int64 v", 1L, "int", "cannot read as int"),
        Arguments.of("repeated int32 v", 1, "int", "cannot read as int"),
        Arguments.of("optional int32 v (DECIMAL(4,2))", 1, "decimal(9,3)", "cannot read as"),
        Arguments.of("optional int32 v (INTEGER(32,false))", -1, "int", "outside the range"),
        Arguments.of("optional int64 v (INTEGER(64,false))", -1L, "long", "outside the range"),
        Arguments.of("optional int96 v", new NanoTime(1, 0), "timestamp_ns", "outside the range"));
  }

  @ParameterizedTest
  @MethodSource("misfits")
  void refusesWhatDoesNotFit(String stored, Object value, String type, String reason)
      throws IOException {
    Table table = table(type, stored, List.of(value), writer -> writer);

    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll(table.name(), ".parquet", "column v", reason);
  }

  static Stream<Arguments> encodings() {
    return Stream.of(
        Arguments.of("int64 v", 1L, "long", "DELTA_BINARY_PACKED"),
        Arguments.of("binary v", MINUS_TWO, "binary", "DELTA_BYTE_ARRAY"),
        Arguments.of("double v", 1.5, "double", "BYTE_STREAM_SPLIT"),
        Arguments.of("boolean v", true, "boolean", "RLE"));
  }

  @ParameterizedTest
  @MethodSource("encodings")
  void namesAnEncodingThatFlinkLacks(String stored, Object value, String type, String encoding)
      throws IOException {
    Table table =
        table(
            type,
            "required " + stored,
            List.of(value),
            writer ->
                writer
                    .withWriterVersion(WriterVersion.PARQUET_2_0)
                    .withDictionaryEncoding(false)
                    .withByteStreamSplitEncoding(true));

    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll(table.name(), ".parquet", "column v", encoding);
  }

  @Test
  void readsAChunkWhoseDictionaryFillsUp() throws IOException {
    List<Object> values =
        IntStream.range(0, 3000)
            .<Object>mapToObj(row -> row % 7 == 0 ? null : "value " + (row < 500 ? row % 3 : row))
            .toList();
    Table table =
        table(
            "string",
            "optional binary v (STRING)",
            values,
            writer -> writer.withPageRowCountLimit(100).withDictionaryPageSize(1024));

    assertThat(read(table)).isEqualTo(values);
  }

  @Test
  void refusesAPageThatFailsItsChecksum() throws IOException {
    Table table =
        table(
            "string",
            "required binary v (STRING)",
            List.of("a", "middle", "z"),
            writer -> writer.withDictionaryEncoding(false));
    Path file = Path.of(Scan.plan(table.newScan()).get(0).file().location());
    String content = Files.readString(file, StandardCharsets.ISO_8859_1);
    Files.writeString(file, content.replace("middle", "muddle"), StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> read(table)).hasMessageContainingAll(file.toString(), "checksum");
  }

  private static List<Object> read(Table table) throws IOException {
    return new Scan(table, "flink-parquet").rows().stream().map(row -> row.get(0)).toList();
  }

  private Table table(
      String type,
      String column,
      List<Object> values,
      UnaryOperator<ExampleParquetWriter.Builder> settings)
      throws IOException {
    Table table =
        TempTables.create(folder, new Schema(optional(1, "v", Types.fromPrimitiveString(type))));
    Path file = folder.resolve(table.name() + ".parquet");
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + column + "; }");
    try (ParquetWriter<Group> writer =
        settings
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema))
            .build()) {
      for (Object value : values) {
        writer.write(row(schema, value));
      }
    }
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(values.size())
                .build())
        .commit();
    return table;
  }

  private static Group row(MessageType schema, Object value) {
    Group row = new SimpleGroup(schema);
    if (value instanceof Integer number) {
      row.add(0, number.intValue());
    } else if (value instanceof Long number) {
      row.add(0, number.longValue());
    } else if (value instanceof Double number) {
      row.add(0, number.doubleValue());
    } else if (value instanceof Boolean flag) {
      row.add(0, flag.booleanValue());
    } else if (value instanceof String text) {
      row.add(0, text);
    } else if (value instanceof NanoTime time) {
      row.add(0, time);
    } else if (value != null) {
      row.add(0, (Binary) value);
    }
    return row;
  }
}

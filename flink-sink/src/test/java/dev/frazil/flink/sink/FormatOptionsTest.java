package dev.frazil.flink.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.Reference;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.variant.BinaryVariantBuilder;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that send files to the iceberg engine. */
class FormatOptionsTest {
  private final StreamExecutionEnvironment environment = Job.environment(Job.plain(1));
  private Lake lake;

  @BeforeEach
  void openLake(@TempDir Path folder) {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "ORC"})
  void filesHaveTheFormatThatIsAskedFor(FileFormat format) throws Exception {
    Table table = lake.create("events");
    lake.sink(environment.fromSequence(1, 100), table)
        .set("write-format", format.name().toLowerCase(Locale.ROOT))
        .append();

    Job.run(environment);

    Lake.awaitIdsUpTo(table, 100);
    assertThat(Lake.files(table)).map(DataFile::format).containsOnly(format);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theOptionToShredVariantsOverridesTheTable(boolean shred) throws Exception {
    Schema schema = new Schema(Types.NestedField.optional(1, "v", Types.VariantType.get()));
    Table table =
        lake.create(
            "events",
            schema,
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "3", TableProperties.PARQUET_SHRED_VARIANTS, "" + !shred));
    DataStream<RowData> rows =
        environment
            .fromSequence(1, 20)
            .map(
                id -> GenericRowData.of(new BinaryVariantBuilder().of("n" + id)),
                InternalTypeInfo.of(FlinkTypes.toFlink(schema)));
    FrazilSink.forRowData(rows)
        .tableLoader(lake.loader(table))
        .set("shred-variants", "" + shred)
        .set("variant-inference-buffer-size", "5")
        .append();

    Job.run(environment);

    assertThat(Reference.read(table))
        .hasSize(20)
        .map(row -> ((Variant) row.get(0)).value().asPrimitive().get().toString())
        .contains("n1", "n20");
    try (InputStream file =
        table.io().newInputFile(Lake.files(table).get(0).location()).newStream()) {
      assertThat(new String(file.readAllBytes(), ISO_8859_1).contains("typed_value"))
          .isEqualTo(shred);
    }
  }
}

package dev.frazil.flink.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.io.IoRuntime;
import dev.frazil.testing.data.Reference;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.Variant;
import org.apache.flink.types.variant.VariantBuilder;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.VariantObject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Iceberg's own reader finds in the table after a job. */
class ValuesTest {
  private static final UUID KEY = UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f");
  private static final LocalDateTime NOON = LocalDateTime.parse("1969-12-31T12:00:00.123");
  private static final AtomicInteger RUNTIMES_MADE = new AtomicInteger();

  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void openLake() {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void flinksOwnTypesArriveByNameThroughAShuffleOnAwkwardPartitions() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "small", Types.IntegerType.get()),
            optional(2, "code", Types.StringType.get()),
            optional(3, "key", Types.UUIDType.get()),
            optional(
                4,
                "words",
                Types.MapType.ofRequired(9, 10, Types.StringType.get(), Types.IntegerType.get())),
            optional(
                5,
                "event",
                Types.StructType.of(
                    optional(11, "at", Types.TimestampType.withoutZone()),
                    optional(12, "sizes", Types.ListType.ofOptional(13, Types.LongType.get())))),
            optional(6, "payload", Types.VariantType.get()),
            optional(7, "score", Types.DoubleType.get()),
            optional(8, "absent", Types.StringType.get()));
    Table table =
        lake.create(
            "values",
            schema,
            PartitionSpec.builderFor(schema)
                .bucket("key", 4)
                .day("event.at")
                .identity("score")
                .build(),
            Map.of("format-version", "3"));
    ResolvedSchema input =
        ResolvedSchema.of(
            Column.physical("code", DataTypes.CHAR(2)),
            Column.physical("small", DataTypes.TINYINT()),
            Column.physical("key", DataTypes.BINARY(16)),
            Column.physical("words", DataTypes.MULTISET(DataTypes.STRING())),
            Column.physical(
                "event",
                DataTypes.ROW(
                    DataTypes.FIELD("sizes", DataTypes.ARRAY(DataTypes.SMALLINT())),
                    DataTypes.FIELD("at", DataTypes.TIMESTAMP(3)))),
            Column.physical("payload", DataTypes.VARIANT()),
            Column.physical("score", DataTypes.DOUBLE()));
    StreamExecutionEnvironment environment = Job.environment(Job.plain(2));
    FrazilSink.forRowData(
            environment
                .fromSequence(0, 1)
                .map(
                    id -> id == 0 ? new GenericRowData(7) : fullRow(),
                    InternalTypeInfo.of((RowType) input.toPhysicalRowDataType().getLogicalType())))
        .tableLoader(lake.loader(table))
        .resolvedSchema(input)
        .distributionMode(DistributionMode.HASH)
        .append();
    Job.run(environment);

    List<Record> rows = Reference.read(table);
    assertThat(rows).hasSize(2).filteredOn(row -> row.getField("event") == null).hasSize(1);
    Record full = rows.stream().filter(row -> row.getField("code") != null).findAny().orElseThrow();
    assertThat(full.getField("small")).isEqualTo(-7);
    assertThat(full.getField("code")).isEqualTo("é!");
    assertThat(full.getField("key")).isEqualTo(KEY);
    assertThat(full.getField("words")).isEqualTo(Map.of("p", 2, "q", 1));
    assertThat(((Record) full.getField("event")).getField("at")).isEqualTo(NOON);
    assertThat(((Record) full.getField("event")).getField("sizes"))
        .isEqualTo(Arrays.asList(-300L, null));
    assertThat(full.getField("score")).isEqualTo(Double.NaN);
    assertThat(full.getField("absent")).isNull();
    VariantObject payload =
        full.get(5, org.apache.iceberg.variants.Variant.class).value().asObject();
    assertThat(payload.get("z").asPrimitive().get()).isEqualTo("last");
    assertThat(payload.get("a").asPrimitive().get()).isEqualTo(1L << 40);
    assertThat(Lake.files(table))
        .extracting(file -> file.partition().get(1, Integer.class))
        .containsExactlyInAnyOrder(null, -1);
  }

  private static RowData fullRow() {
    VariantBuilder variants = Variant.newBuilder();
    return GenericRowData.of(
        StringData.fromString("é!"),
        (byte) -7,
        UUIDUtil.convert(KEY),
        new GenericMapData(Map.of(StringData.fromString("p"), 2, StringData.fromString("q"), 1)),
        GenericRowData.of(
            new GenericArrayData(new Short[] {-300, null}), TimestampData.fromLocalDateTime(NOON)),
        variants.object().add("z", variants.of("last")).add("a", variants.of(1L << 40)).build(),
        Double.NaN);
  }

  @Test
  void optionsShapeTheFilesAndTheUsersRuntimeDoesTheIo() throws Exception {
    Table table = lake.create("events");
    StreamExecutionEnvironment environment = Job.environment(Job.plain(1));
    lake.sink(environment.fromSequence(1, 50_000), table)
        .setAll(Map.of("compression-codec", "uncompressed", "target-file-size-bytes", "200000"))
        .ioRuntime(
            settings -> {
              RUNTIMES_MADE.incrementAndGet();
              return IoRuntime.shared(settings);
            })
        .append();
    Job.run(environment);

    List<DataFile> files = Lake.files(table);
    assertThat(files).hasSizeGreaterThan(2).allMatch(file -> file.fileSizeInBytes() < 400_000);
    StringBuilder stored = new StringBuilder();
    for (DataFile file : files) {
      stored.append(Files.readString(Path.of(URI.create(file.location())), ISO_8859_1));
    }
    assertThat(stored.indexOf("row 31415")).isPositive();
    assertThat(RUNTIMES_MADE).as("the client, writer, pre-commit and committer").hasValue(4);
  }
}

package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Accounts.each;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.testing.Accounts;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keyed jobs that commit once, at the end of their input. */
class BoundedUpsertTest {
  private Lake lake;
  private Accounts accounts;

  @BeforeEach
  void openLake(@TempDir Path folder) {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private static StreamExecutionEnvironment environment(String mode) {
    Configuration config = Job.plain(2);
    config.setString("execution.runtime-mode", mode);
    return Job.environment(config);
  }

  private void run(UnaryOperator<FrazilSink.Builder> settings, String... changes) throws Exception {
    StreamExecutionEnvironment environment = environment("batch");
    settings
        .apply(
            FrazilSink.builderFor(
                    environment.fromData(List.of(changes), BasicTypeInfo.STRING_TYPE_INFO),
                    Accounts::change,
                    InternalTypeInfo.of(FlinkTypes.toFlink(Accounts.SCHEMA)))
                .tableLoader(lake.loader(accounts.table()))
                .writeParallelism(2))
        .append();
    Job.run(environment);
  }

  @ParameterizedTest
  @CsvSource({"2, orc", "3, avro"})
  void aBatchJobReplacesRowsInOneSnapshot(int format, String files) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.BY_STATE);
    accounts.append("1 old", "2 old", "3 old", "3 twin");
    List<String> changes = new ArrayList<>(List.of("-D 2", "+I 3 new"));
    changes.addAll(each("+U 4 v#", 1, 9));
    run(sink -> sink.set("write-format", files), changes.toArray(String[]::new));

    assertThat(accounts.rows()).containsExactlyInAnyOrder("1 old", "3 new", "4 v9");
    assertThat(Lake.snapshots(accounts.table())).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void anOverwriteOfPartitionsLeavesOneRowForEachKey(int format) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.BY_STATE);
    accounts.append("1 open", "2 open", "3 done", "4 lost");

    run(sink -> sink.overwrite(true), "+I 1 done", "+I 5 done", "+I 5 done");
    assertThat(accounts.rows()).containsExactlyInAnyOrder("1 done", "2 open", "4 lost", "5 done");

    run(sink -> sink.overwrite(equal("state", "open")), "+I 4 open", "+I 4 open");
    assertThat(accounts.rows()).containsExactlyInAnyOrder("1 done", "4 open", "5 done");

    assertThatThrownBy(
            () -> run(sink -> sink.overwrite(equal("state", "open")), "+I 6 done", "+I 6 done"))
        .hasStackTraceContaining("rows that do not match filter");
    assertThat(Lake.snapshots(accounts.table())).hasSize(3);
  }

  private void upsert(
      Table table, ResolvedSchema schema, UnaryOperator<FrazilSink.Builder> settings, Row... rows)
      throws Exception {
    StreamExecutionEnvironment environment = environment("streaming");
    settings
        .apply(
            FrazilSink.forRow(
                    environment.fromData(
                        List.of(rows), ExternalTypeInfo.<Row>of(schema.toPhysicalRowDataType())),
                    schema)
                .tableLoader(lake.loader(table))
                .writeParallelism(2))
        .append();
    Job.run(environment);
  }

  @ParameterizedTest
  @CsvSource({"2, position", "3, position", "2, equality"})
  void aUuidAsKeyAndBucketSource(int format, String deletes) throws Exception {
    UUID id = UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f");
    byte[] bytes = UUIDUtil.convert(id);
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.UUIDType.get()), optional(2, "v", Types.IntegerType.get())),
            Set.of(1));
    Table table =
        lake.create(
            "things",
            schema,
            PartitionSpec.builderFor(schema).bucket("id", 8).build(),
            Map.of(
                "format-version",
                "" + format,
                "frazil.upsert.deletes",
                deletes,
                "write.distribution-mode",
                "hash"));
    ResolvedSchema input =
        ResolvedSchema.physical(List.of("id", "v"), List.of(DataTypes.BINARY(16), DataTypes.INT()));

    upsert(table, input, sink -> sink.upsert(true), Row.of(bytes, 1), Row.of(bytes, 2));
    upsert(table, input, sink -> sink.upsert(true), Row.of(bytes, 3));

    assertThat(Reference.read(table))
        .map(row -> List.of(row.get(0), row.get(1)))
        .containsExactly(List.of(id, 3));
  }

  @Test
  void aKeyOfOptionalAndNestedColumnsThatAlsoPartitionTheTable() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "code", Types.FixedType.ofLength(2)),
            optional(2, "place", Types.StructType.of(optional(4, "city", Types.StringType.get()))),
            optional(3, "v", Types.DoubleType.get()));
    Table table =
        lake.create(
            "things",
            schema,
            PartitionSpec.builderFor(schema).identity("code").identity("v").build(),
            Map.of());
    ResolvedSchema input =
        ResolvedSchema.physical(
            List.of("code", "place", "v"),
            List.of(
                DataTypes.BINARY(2),
                DataTypes.ROW(DataTypes.FIELD("city", DataTypes.STRING())),
                DataTypes.DOUBLE()));
    UnaryOperator<FrazilSink.Builder> key =
        sink -> sink.equalityFieldColumns(List.of("place.city", "code"));
    byte[] code = {1, 2};

    upsert(
        table,
        input,
        key,
        Row.of(code, Row.of("Oslo"), Double.NaN),
        Row.of(null, Row.of("Oslo"), 0.0),
        Row.of(null, null, -0.0),
        Row.of(code, Row.of("Bern"), 4.0));
    upsert(
        table,
        input,
        key,
        Row.of(null, Row.of("Oslo"), 5.0),
        Row.of(null, null, 6.0),
        Row.ofKind(RowKind.DELETE, code, Row.of("Oslo"), null));

    assertThat(Reference.read(table))
        .map(row -> row.get(2))
        .containsExactlyInAnyOrder(4.0, 5.0, 6.0);
  }
}

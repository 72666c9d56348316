package dev.frazil.flink.source;

import static dev.frazil.flink.source.Warehouse.append;
import static dev.frazil.flink.source.Warehouse.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.io.IoRuntime;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.StorageCall;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedReadTest {
  private static final InMemoryReporter METRICS = InMemoryReporter.createWithRetainedMetrics();
  private static final ExecutorService OWN_THREADS =
      Executors.newCachedThreadPool(task -> new Thread(task, "own-thread"));

  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      Jobs.cluster(METRICS.addToConfiguration(new Configuration()));

  @RegisterExtension final Warehouse warehouse = new Warehouse();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyPrimitiveTypeArrivesAsWritten(boolean objectReuse) throws Exception {
    assertArrivesAsWritten(RandomSchemas.everyPrimitive(3), 7, objectReuse);
  }

  private void assertArrivesAsWritten(Schema schema, long seed, boolean objectReuse)
      throws Exception {
    Table table =
        warehouse.create("t", schema, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    List<Record> written = RandomRecords.generate(table.schema(), 600, seed);
    Reference.append(table, written);
    Types.StructType type = table.schema().asStruct();
    StreamExecutionEnvironment env =
        Jobs.environment(new Configuration().set(PipelineOptions.OBJECT_REUSE, objectReuse));

    List<String> read =
        Jobs.collect(
            warehouse
                .source("t")
                .set("table.exec.iceberg.fetch-batch-record-count", "50")
                .buildStream(env)
                .map(row -> FlinkForm.ofFlink(type, row))
                .returns(String.class));

    assertThat(read)
        .containsExactlyElementsOf(
            written.stream().map(row -> FlinkForm.ofGeneric(type, row)).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void nestedTypesArriveAsWritten(int seed) throws Exception {
    assertArrivesAsWritten(RandomSchemas.nested(seed, 3), seed, seed % 2 == 0);
  }

  @Test
  void pruningLosesNoUuidAndNullAndNanHaveNoOrder() throws Exception {
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "key", Types.UUIDType.get()),
            Types.NestedField.optional(3, "x", Types.DoubleType.get()));
    Table table = warehouse.create("t", schema, PartitionSpec.unpartitioned(), Map.of());
    Record blank = GenericRecord.create(schema);
    Reference.append(
        table,
        List.of(
            blank.copy("id", 1L, "key", new UUID(1, 0), "x", 1.0),
            blank.copy("id", 2L, "key", new UUID(-1, 0), "x", Double.NaN),
            blank.copy("id", 3L)));

    assertThat(
            Jobs.readIds(
                warehouse.source("t").filters(List.of(Expressions.equal("key", new UUID(1, 0))))))
        .containsExactly(1L);
    assertThat(
            Jobs.readIds(warehouse.source("t").filters(List.of(Expressions.greaterThan("x", 0.5)))))
        .containsExactly(1L);
    assertThat(Jobs.readIds(warehouse.source("t").filters(List.of(Expressions.lessThan("x", 5.0)))))
        .containsExactly(1L);
  }

  @Test
  void anEmptyTableGivesNoRows() throws Exception {
    warehouse.create("t");
    assertThat(Jobs.readIds(warehouse.source("t"))).isEmpty();
  }

  @Test
  void selectedColumnsComeInTheOrderAskedFor() throws Exception {
    Table table =
        warehouse.create(
            "t",
            Warehouse.SCHEMA,
            PartitionSpec.builderFor(Warehouse.SCHEMA).identity("name").build(),
            Map.of());
    append(table, 1, 2);

    List<RowData> rows =
        Jobs.collect(warehouse.source("t").select("NAME", "id").buildStream(Jobs.environment()));

    assertThat(rows)
        .map(row -> row.getString(0) + " " + row.getLong(1))
        .containsExactlyInAnyOrder("name-1 1", "name-2 2");
    assertThatThrownBy(warehouse.source("t").select("NAME").caseSensitive(true)::build)
        .hasMessageContaining("no column 'NAME'");
  }

  @Test
  void aNameMappingGivesIdsToAFileWithoutThem(@TempDir Path folder) throws Exception {
    org.apache.avro.Schema plain =
        SchemaBuilder.record("r").fields().requiredLong("key").endRecord();
    File file = folder.resolve("plain.avro").toFile();
    try (DataFileWriter<GenericData.Record> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(plain))) {
      writer.create(plain, file).append(new GenericRecordBuilder(plain).set("key", 7L).build());
    }
    Table table = warehouse.create("t");
    Reference.commit(
        table,
        List.of(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(file.length())
                .withRecordCount(1)
                .build()));

    assertThat(
            Jobs.readIds(
                warehouse.source("t").nameMapping("[{\"field-id\": 1, \"names\": [\"key\"]}]")))
        .containsExactly(7L);
  }

  @Test
  void aFilterIsExactAndSparesOtherFiles() throws Exception {
    Table table = warehouse.create("t");
    for (int file = 0; file < 5; file++) {
      append(table, file * 100 + 1, file * 100 + 100);
    }

    assertThat(
            Jobs.readIds(
                warehouse
                    .source("t")
                    .filters(
                        List.of(
                            Expressions.greaterThan("id", 250), Expressions.lessThan("id", 255)))))
        .isEqualTo(ids(251, 254));
    assertThat(warehouse.openedDataFiles()).hasSize(1);
  }

  @Test
  void timeTravelGivesThatSnapshotsRowsUnderItsOwnColumnNames() throws Exception {
    Table table = warehouse.create("t");
    long first = append(table, 1, 10);
    table.manageSnapshots().createTag("v1", first).commit();
    table
        .updateSchema()
        .renameColumn("id", "key")
        .addColumn("other", Types.LongType.get())
        .commit();
    table.updateSchema().renameColumn("other", "id").commit();
    append(table, 11, 20);

    assertThat(
            Jobs.readIds(
                warehouse.source("t").tag("v1").filters(List.of(Expressions.greaterThan("id", 7)))))
        .isEqualTo(ids(8, 10));
    assertThat(Jobs.readIds(warehouse.source("t").filters(List.of(Expressions.isNull("id")))))
        .isEqualTo(ids(1, 20));
  }

  @Test
  void aColumnAddedAfterTheLastCommitCanBeFiltered() throws Exception {
    Table table = warehouse.create("t");
    append(table, 1, 3);
    table.updateSchema().addColumn("note", Types.StringType.get()).commit();

    assertThat(Jobs.readIds(warehouse.source("t").filters(List.of(Expressions.isNull("note")))))
        .isEqualTo(ids(1, 3));
  }

  @Test
  void aLimitStopsEarlyAndLeavesNothingOpen() throws Exception {
    Table table =
        warehouse.create(
            "t",
            Warehouse.SCHEMA,
            PartitionSpec.builderFor(Warehouse.SCHEMA).truncate("id", 10).build(),
            Map.of());
    append(table, 0, 599);

    assertThat(
            Jobs.collect(
                warehouse.source("t").limit(5).buildStream(Jobs.environment().setParallelism(1))))
        .hasSize(5);
    assertThat(warehouse.openedDataFiles()).hasSize(1);
    assertThat(warehouse.probe().openStreams()).isEmpty();
  }

  @Test
  void storageIsCalledOnIoThreadsOnly() throws Exception {
    append(warehouse.create("t"), 1, 100);

    assertThat(Jobs.readIds(warehouse.source("t"))).isEqualTo(ids(1, 100));

    List<StorageCall> calls = warehouse.probe().calls();
    assertThat(calls)
        .map(call -> call.path().replaceAll(".*\\.", ""))
        .contains("json", "avro", "parquet");
    assertThat(calls).allMatch(call -> call.thread().startsWith("frazil-io-"));
  }

  @Test
  void storageIsCalledOnAUsersOwnExecutor() throws Exception {
    append(warehouse.create("t"), 1, 100);

    assertThat(
            Jobs.readIds(
                warehouse
                    .source("t")
                    .ioRuntime(settings -> IoRuntime.on(OWN_THREADS, OWN_THREADS, settings))))
        .isEqualTo(ids(1, 100));

    assertThat(warehouse.probe().calls()).map(StorageCall::thread).containsOnly("own-thread");
  }

  @Test
  void metricsCountRowsSplitsFilesAndRequests() throws Exception {
    Table table = warehouse.create("t");
    append(table, 1, 3_000);
    append(table, 3_001, 5_000);
    long fileBytes = Long.parseLong(table.currentSnapshot().summary().get("total-files-size"));
    StreamExecutionEnvironment env = Jobs.environment();
    warehouse.source("t").buildStream(env).sinkTo(new DiscardingSink<>());

    JobID job = env.execute().getJobID();

    assertThat(total(job, "Source.*\\.\\d\\.numRecordsIn$")).isEqualTo(5_000);
    assertThat(total(job, "IcebergSourceReader.table.lake.db.t.finishedSplits")).isEqualTo(2);
    assertThat(total(job, "frazil.engine.vectorized.files")).isEqualTo(2);
    assertThat(total(job, "frazil.io.requests$")).isEqualTo(2);
    assertThat(total(job, "frazil.io.bytesRead")).isEqualTo(fileBytes);
  }

  private static long total(JobID job, String pattern) {
    return METRICS.findMetrics(job, pattern).entrySet().stream()
        .filter(metric -> !metric.getKey().contains("Writer"))
        .mapToLong(metric -> ((Counter) metric.getValue()).getCount())
        .sum();
  }

  @Test
  void aBatchJobWithMoreSubtasksThanSlotsReadsEachRowOnce() throws Exception {
    Table table =
        warehouse.create(
            "t",
            Warehouse.SCHEMA,
            PartitionSpec.builderFor(Warehouse.SCHEMA).bucket("id", 20).build(),
            Map.of());
    append(table, 1, 1_000);
    StreamExecutionEnvironment env =
        Jobs.environment()
            .setRuntimeMode(RuntimeExecutionMode.BATCH)
            .setParallelism(Jobs.SLOTS + 2);

    assertThat(Jobs.sorted(Jobs.collect(Jobs.idsOf(warehouse.source("t").buildStream(env)))))
        .isEqualTo(ids(1, 1_000));
  }

  @Test
  void parallelismFollowsTheSplitsUnlessItIsSet() {
    Table table =
        warehouse.create(
            "t",
            Warehouse.SCHEMA,
            PartitionSpec.builderFor(Warehouse.SCHEMA).identity("name").build(),
            Map.of());
    append(table, 1, 3);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();

    assertThat(warehouse.source("t").buildStream(env).getParallelism()).isEqualTo(1);
    assertThat(warehouse.source("t").set("split-size", "4 mb").buildStream(env).getParallelism())
        .isEqualTo(3);
    assertThat(
            warehouse
                .source("t")
                .set("split-size", "4 mb")
                .limit(2)
                .buildStream(env)
                .getParallelism())
        .isEqualTo(2);
    assertThat(warehouse.source("t").set("scan.parallelism", "7").buildStream(env).getParallelism())
        .isEqualTo(7);
  }

  @Test
  void aMissingDataFileFailsTheJobAndIsNamed() {
    Table table = warehouse.create("t");
    String file = Reference.append(table, Warehouse.rows(table, 1, 10)).get(0).location();
    table.io().deleteFile(file);

    assertThatThrownBy(() -> Jobs.readIds(warehouse.source("t")))
        .hasStackTraceContaining(file)
        .hasStackTraceContaining("lake.db.t");
  }

  @Test
  void aTableThatWasMadeAgainIsNotReadWithTheOldFieldIds() {
    warehouse.create("t");
    StreamExecutionEnvironment env = Jobs.environment();
    warehouse.source("t").buildStream(env).sinkTo(new DiscardingSink<>());
    warehouse.drop("t");
    append(warehouse.create("t"), 1, 1);

    assertThatThrownBy(env::execute).hasStackTraceContaining("was dropped and made again");
  }
}

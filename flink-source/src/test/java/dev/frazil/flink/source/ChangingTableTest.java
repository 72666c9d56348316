package dev.frazil.flink.source;

import static dev.frazil.flink.source.Warehouse.append;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams of a table that holds (1, a), when something other than an append happens to it. */
@Timeout(120)
class ChangingTableTest {
  private static final InMemoryReporter METRICS = InMemoryReporter.create();

  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      Jobs.cluster(METRICS.addToConfiguration(new Configuration()));

  @RegisterExtension final Warehouse warehouse = new Warehouse();
  @TempDir Path savepoints;
  private Table table;
  private DataFile file;

  @BeforeEach
  void createTable() {
    ChangeRecorder.reset();
    table = warehouse.create("t");
    file = Reference.append(table, List.of(row(1, "a"))).get(0);
  }

  private Record row(long id, String name) {
    return GenericRecord.create(table.schema()).copy("id", id, "name", name);
  }

  private long overwrite(Record... rows) {
    DataFile next = Reference.write(table, List.of(rows)).get(0);
    table.newOverwrite().deleteFile(file).addFile(next).commit();
    file = next;
    return table.currentSnapshot().snapshotId();
  }

  private FrazilSource.Builder stream() {
    return warehouse.source("t").streaming(true).monitorInterval(Duration.ofMillis(20));
  }

  private static JobClient record(FrazilSource.Builder source, String savepoint) throws Exception {
    Configuration settings =
        Configuration.fromMap(
            Map.of("restart-strategy.type", "none", "pipeline.auto-generate-uids", "false"));
    if (savepoint != null) {
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }
    StreamExecutionEnvironment env = Jobs.environment(settings).enableCheckpointing(50);
    ChangeRecorder.attach(
        source
            .buildStream(
                env,
                RowConverter.of(
                    BasicTypeInfo.STRING_TYPE_INFO,
                    row -> row.getRowKind().shortString() + row.getLong(0) + row.getString(1)))
            .uid("source"));
    return env.executeAsync();
  }

  private static void awaitChanges(JobClient job, int count) {
    Jobs.await(job, () -> ChangeRecorder.committed().size() >= count);
  }

  private static void assertFails(JobClient job, String... parts) {
    for (String part : parts) {
      assertThatThrownBy(() -> job.getJobExecutionResult().get(1, TimeUnit.MINUTES))
          .hasStackTraceContaining(part);
    }
  }

  @Test
  void anOverwriteStopsAStreamWhoseStateThenGoesOnAsAChangelog() throws Exception {
    JobClient appends = record(stream(), null);
    awaitChanges(appends, 1);
    String savepoint = Jobs.stop(appends, savepoints);
    long overwrite = overwrite(row(1, "b"), row(2, "c"));

    assertFails(
        record(stream(), savepoint),
        "snapshot " + overwrite + " has the operation 'overwrite'",
        "'frazil.scan.changes'='changelog'",
        "'frazil.scan.changes'='appends-only'");

    JobClient changelog = record(stream().changelog().keyColumns("id"), savepoint);
    awaitChanges(changelog, 4);
    changelog.cancel().get();
    assertThat(ChangeRecorder.committed())
        .containsExactlyInAnyOrder("+I1a", "-U1a", "+U1b", "+I2c")
        .containsSubsequence("+I1a", "-U1a", "+U1b");
  }

  @Test
  void aStreamOfAppendsOnlyCountsWhatItSkips() throws Exception {
    overwrite(row(1, "b"));
    table
        .newRewrite()
        .deleteFile(file)
        .addFile(Reference.write(table, List.of(row(1, "b"))).get(0))
        .commit();
    Reference.append(table, List.of(row(2, "c")));

    JobClient job =
        record(
            stream()
                .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
                .set("frazil.scan.changes", "appends-only"),
            null);
    awaitChanges(job, 2);

    assertThat(ChangeRecorder.committed()).containsExactlyInAnyOrder("+I1a", "+I2c");
    assertThat(count(job, "skippedSnapshots")).isEqualTo(1);
    Jobs.await(job, () -> count(job, "finishedSplits") == 2);
    assertThat(count(job, "assignedSplits")).isEqualTo(2);
    assertThat(count(job, "finishedBytes")).isPositive().isEqualTo(count(job, "assignedBytes"));
    assertThat(count(job, "splitReaderFetchCalls")).isGreaterThanOrEqualTo(2);
    job.cancel().get();
  }

  @Test
  void gaugesShowWhatWaitsForReadersAndForTheEndOfASnapshot() throws Exception {
    CountDownLatch answer = new CountDownLatch(1);
    long start = table.currentSnapshot().snapshotId();
    overwrite(row(1, "b"));
    warehouse.probe().on(Operation.READ, file.location()).holdUntil(answer);
    append(table, 2, 8);

    JobClient job = record(stream().changelog().startSnapshotId(start), null);
    try {
      Jobs.await(job, () -> gauge(job, "heldRows") == 1 && gauge(job, "pendingRecords") == 7);
      assertThat(gauge(job, "enumerator.unassignedSplits")).isEqualTo(1);
      Jobs.await(job, () -> gauge(job, "elapsedSecondsSinceLastSplitDiscovery") > 0);
      assertThat(ChangeRecorder.committed()).isEmpty();
    } finally {
      answer.countDown();
    }
    awaitChanges(job, 9);

    for (String name : List.of("heldRows", "pendingRecords", "unassignedSplits")) {
      assertThat(gauge(job, name)).as(name).isZero();
    }
    job.cancel().get();
  }

  private static long gauge(JobClient job, String name) {
    return METRICS.findMetrics(job.getJobID(), "\\." + name + "$").values().stream()
        .mapToLong(metric -> (Long) ((Gauge<?>) metric).getValue())
        .sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void rowsOfAnyTypeThatARewriteCarriesOverAreNoChanges(int seed) throws Exception {
    Schema schema = seed == 0 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.nested(seed, 3);
    table =
        warehouse.create(
            "types", schema, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    Types.StructType type = table.schema().asStruct();
    List<Record> rows = RandomRecords.generate(table.schema(), 200, seed);
    file = Reference.append(table, rows.subList(0, 199)).get(0);
    long start = table.currentSnapshot().snapshotId();
    List<Record> next = new ArrayList<>(rows.subList(1, 200));
    Collections.shuffle(next, new Random(seed));
    overwrite(next.toArray(Record[]::new));
    table.newDelete().deleteFile(file).commit();
    FrazilSource.Builder source = warehouse.source("types").changelog().startSnapshotId(start);

    List<String> changes =
        source
            .buildStream(Jobs.environment().setParallelism(1))
            .map(row -> row.getRowKind().shortString() + FlinkForm.ofFlink(type, row))
            .returns(String.class)
            .executeAndCollect(2 + 199);

    assertThat(changes.subList(0, 2))
        .containsExactlyInAnyOrder(
            "-D" + FlinkForm.ofGeneric(type, rows.get(0)),
            "+I" + FlinkForm.ofGeneric(type, rows.get(199)));
    assertThat(changes.subList(2, changes.size()))
        .containsExactlyInAnyOrderElementsOf(
            next.stream().map(row -> "-D" + FlinkForm.ofGeneric(type, row)).toList());
  }

  @Test
  void aChangelogOfNoColumnsCountsRows() throws Exception {
    overwrite(row(7, "b"), row(8, "c"));
    table.newDelete().deleteFile(file).commit();

    assertThat(
            stream()
                .changelog()
                .select()
                .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
                .buildStream(Jobs.environment(), RowConverter.toRow())
                .executeAndCollect(4))
        .map(Row::toString)
        .containsExactly("+I[]", "+I[]", "-D[]", "-D[]");
  }

  private static long count(JobClient job, String name) {
    return METRICS.findMetrics(job.getJobID(), "\\." + name + "$").values().stream()
        .mapToLong(metric -> ((Counter) metric).getCount())
        .sum();
  }

  @Test
  void aRestoreAfterThePositionHasExpiredNamesWhatIsMissingAndAWayOn() throws Exception {
    JobClient first = record(stream(), null);
    awaitChanges(first, 1);
    String savepoint = Jobs.stop(first, savepoints);
    List<Long> later = Stream.of(2, 3, 4, 5).map(id -> append(table, id, id)).toList();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(2).commit();

    assertFails(
        record(stream(), savepoint),
        "snapshot " + later.get(1) + " has expired",
        "oldest one left is " + later.get(2),
        "To go on");
    assertThat(ChangeRecorder.committed()).containsExactly("+I1a");
  }

  @Test
  void changesWhoseParentHasExpiredAreNotGuessed() throws Exception {
    long parent = table.currentSnapshot().snapshotId();
    overwrite(row(1, "b"));
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertFails(
        record(
            stream()
                .changelog()
                .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT),
            null),
        "its parent, snapshot " + parent + ", has expired");
  }

  @Test
  void aChangelogStopsRatherThanRetractOtherValuesOfADroppedColumn() throws Exception {
    JobClient job = record(stream().changelog(), null);
    awaitChanges(job, 1);
    table.updateSchema().deleteColumn("name").commit();
    table.newDelete().deleteFile(file).commit();

    assertFails(job, "column name, which the job reads, has been dropped");
  }

  @Test
  void rowsHaveNamesAndKindsEvenIfANestedKeyIsNotRead() throws Exception {
    Types.StructType key = Types.StructType.of(required(3, "id", Types.LongType.get()));
    table =
        warehouse.create(
            "nested",
            new Schema(
                List.of(required(1, "key", key), optional(2, "name", Types.StringType.get())),
                Set.of(3)),
            PartitionSpec.unpartitioned(),
            Map.of());
    Record row =
        GenericRecord.create(table.schema())
            .copy("key", GenericRecord.create(key).copy("id", 1L), "name", "a");
    file = Reference.append(table, List.of(row)).get(0);
    overwrite(row.copy("name", "b"));
    FrazilSource.Builder source = warehouse.source("nested").select("name");

    assertThat(Jobs.collect(source.buildStream(Jobs.environment(), RowConverter.toRow())))
        .map(read -> read.getField("name"))
        .containsExactly("b");
    source
        .changelog()
        .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT);
    try (CloseableIterator<Row> changes =
        source.buildStream(Jobs.environment(), RowConverter.toRow()).executeAndCollect()) {
      assertThat(Stream.generate(changes::next).limit(3).map(Row::toString))
          .containsExactly("+I[a]", "-U[a]", "+U[b]");
    }
    assertThatThrownBy(source::build).hasMessageContaining("Call buildStream");
  }
}

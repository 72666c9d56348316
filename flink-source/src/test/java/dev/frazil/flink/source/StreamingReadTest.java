package dev.frazil.flink.source;

import static dev.frazil.flink.source.Warehouse.append;
import static dev.frazil.flink.source.Warehouse.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageRule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class StreamingReadTest {
  private static final Queue<Long> SEEN = new ConcurrentLinkedQueue<>();

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());

  @RegisterExtension final Warehouse warehouse = new Warehouse();

  private FrazilSource.Builder follow(String table) {
    return warehouse
        .source(table)
        .streaming(true)
        .streamingStartingStrategy(StartingStrategy.TABLE_SCAN_THEN_INCREMENTAL)
        .monitorInterval(Duration.ofMillis(20));
  }

  private static CloseableIterator<Long> start(FrazilSource.Builder source) throws Exception {
    return Jobs.idsOf(source.buildStream(Jobs.environment())).executeAndCollect();
  }

  @Test
  void appendsKeepComingWhileTheSchemaAndThePartitioningChange() throws Exception {
    Table table = warehouse.create("t");
    append(table, 1, 10);
    try (CloseableIterator<Long> read =
        start(follow("t").filters(List.of(Expressions.notEqual("id", 25))))) {
      assertThat(Jobs.take(read, 10)).isEqualTo(ids(1, 10));

      table.updateSchema().addColumn("note", Types.StringType.get()).commit();
      table
          .updateSpec()
          .addField("name")
          .addField("note")
          .addField(Expressions.bucket("id", 2))
          .commit();
      append(table, 11, 20);
      assertThat(Jobs.take(read, 10)).isEqualTo(ids(11, 20));

      table.updateSchema().renameColumn("id", "key").commit();
      append(table, 25, 30);
      assertThat(Jobs.take(read, 5)).isEqualTo(ids(26, 30));
    }
  }

  @Test
  void aSavepointResumesAtAnotherParallelismButNotOnAnotherTable(@TempDir Path savepoints)
      throws Exception {
    SEEN.clear();
    Table table = warehouse.create("t");
    append(table, 1, 10);
    JobClient first = remember("t", new Configuration(), 2).executeAsync();
    await().until(() -> SEEN.size() == 10);
    String savepoint =
        first
            .stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    append(table, 11, 20);
    Configuration restore = new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);

    JobClient second = remember("t", restore, 3).executeAsync();
    await().until(() -> SEEN.containsAll(ids(11, 20)));
    second.cancel().get();
    assertThat(Jobs.sorted(List.copyOf(SEEN))).isEqualTo(ids(1, 20));

    warehouse.create("other");
    JobClient third = remember("other", restore, 1).executeAsync();
    assertThatThrownBy(() -> third.getJobExecutionResult().get(1, TimeUnit.MINUTES))
        .hasStackTraceContaining("belongs to table lake.db.t")
        .hasStackTraceContaining("now reads table lake.db.other");
  }

  private StreamExecutionEnvironment remember(
      String table, Configuration configuration, int parallelism) {
    StreamExecutionEnvironment env = Jobs.environment(configuration).setParallelism(parallelism);
    Jobs.idsOf(follow(table).buildStream(env).uid("source"))
        .filter(id -> SEEN.add(id))
        .sinkTo(new DiscardingSink<>());
    return env;
  }

  @Test
  void aFewFailedLooksAreSurvivedAndTooManyAreNot() throws Exception {
    Table table = warehouse.create("t");
    append(table, 1, 10);
    warehouse.probe().on(Operation.OPEN, ".avro").times(2).fail();
    try (CloseableIterator<Long> read = start(follow("t").set("frazil.io.retries", "0"))) {
      assertThat(Jobs.take(read, 10)).isEqualTo(ids(1, 10));

      warehouse.probe().on(Operation.OPEN, ".avro").fail();
      append(table, 11, 20);
      assertThatThrownBy(read::next)
          .hasStackTraceContaining("Cannot plan the read of table lake.db.t");
    }
  }

  @Test
  void anyNumberOfFailedLooksCanBeAllowed() throws Exception {
    append(warehouse.create("t"), 1, 10);
    StorageRule outage = warehouse.probe().on(Operation.OPEN, ".avro").times(8).fail();

    try (CloseableIterator<Long> read =
        start(follow("t").set("frazil.io.retries", "0").maxAllowedPlanningFailures(-1))) {
      assertThat(Jobs.take(read, 10)).isEqualTo(ids(1, 10));
    }
    assertThat(outage.hits()).isGreaterThanOrEqualTo(8);
  }

  @Test
  void aJobThatWaitsForStorageCanBeCancelledAndLeavesNothingBehind() throws Exception {
    append(warehouse.create("t"), 1, 10);
    CountDownLatch answer = new CountDownLatch(1);
    warehouse.probe().on(Operation.READ, ".parquet").holdUntil(answer);
    try {
      JobClient job = remember("t", new Configuration(), 2).executeAsync();
      await().until(() -> !warehouse.probe().calls(Operation.READ, ".parquet").isEmpty());

      job.cancel().get();

      await().until(() -> job.getJobStatus().get() == JobStatus.CANCELED);
      await().until(() -> threadsNamed("Source Data Fetcher"), List::isEmpty);
    } finally {
      answer.countDown();
    }
    await().until(() -> threadsNamed("frazil-"), List::isEmpty);
    assertThat(warehouse.probe().openStreams()).isEmpty();
  }

  private static List<String> threadsNamed(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }
}

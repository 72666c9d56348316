package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Lake.awaitIdsUpTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import dev.frazil.testing.storage.StorageRule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the sink uses storage, and what it does when storage fails or is slow. */
class StorageTest {
  @TempDir Path folder;
  private final Feed feed = new Feed(1);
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
  void everyStorageCallRunsOnAnIoThread() throws Exception {
    Table table = lake.create("events", Lake.SCHEMA, Lake.BY_PART, Map.of());
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 1));
    lake.sink(feed.ids(environment), table).append();
    try (Job job = Job.start(environment)) {
      feed.send(100);
      job.checkpoint();
      feed.crash();
      feed.send(200);
      job.checkpoint();
      awaitIdsUpTo(table, 200);
    }
    assertThat(lake.storage().calls())
        .allSatisfy(call -> assertThat(call.thread()).as("%s", call).startsWith("frazil-io-"))
        .extracting(StorageCall::operation)
        .contains(
            Operation.OPEN,
            Operation.READ,
            Operation.CREATE,
            Operation.WRITE,
            Operation.CLOSE_WRITE,
            Operation.DELETE);
    assertThat(lake.storage().openStreams()).isEmpty();
    Job.eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("frazil-")));
  }

  @Test
  void aFailedUploadFailsTheCheckpointThoughAFunctionSwallowsTheError() throws Exception {
    Table table = lake.create("events");
    // The first attempt's third file.
    StorageRule third =
        lake.storage()
            .on(
                call ->
                    call.operation() == Operation.CLOSE_WRITE
                        && call.path().matches(".*/00000-0-.*-0*3\\.parquet"))
            .fail();
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 1, 1));
    DataStream<RowData> rows = Lake.rows(feed.ids(environment), 3);
    FrazilSink.forRowData(rows.flatMap(StorageTest::swallowErrors, rows.getType()).startNewChain())
        .tableLoader(lake.loader(table))
        .set("target-file-size-bytes", "4096")
        .set("frazil.io.retries", "0")
        .append();

    try (Job job = Job.start(environment)) {
      job.checkpoint();
      feed.send(10_000);
      Job.eventually().until(() -> third.hits() > 0);
      feed.send(20_000);
      assertThat(feed.restarts()).isZero();
      assertThat(job.tryCheckpoint()).isNull();
      assertThat(Lake.snapshots(table)).isEmpty();

      Job.eventually().until(() -> feed.restarts() == 1);
      feed.send(20_000);
      job.checkpoint();
      awaitIdsUpTo(table, 20_000);
    }
    for (DataFile file : Lake.files(table)) {
      assertThat(table.io().newInputFile(file.location()).getLength())
          .isEqualTo(file.fileSizeInBytes());
    }
  }

  private static void swallowErrors(RowData row, Collector<RowData> out) {
    try {
      out.collect(row);
    } catch (RuntimeException expected) {
      // A careless function.
    }
  }

  @Test
  void theFilesOfACheckpointCloseSideBySide() throws Exception {
    Table table = lake.create("events", Lake.SCHEMA, Lake.BY_PART, Map.of());
    lake.storage().on(Operation.CLOSE_WRITE, ".parquet").delay(Duration.ofMillis(200));
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 1, 0));
    FrazilSink.forRowData(Lake.rows(feed.ids(environment), 100))
        .tableLoader(lake.loader(table))
        .append();
    try (Job job = Job.start(environment)) {
      feed.send(1000);
      job.checkpoint();
      awaitIdsUpTo(table, 1000);
    }
    assertThat(Lake.files(table)).hasSize(100);
    assertThat(lake.storage().peakConcurrency(Operation.CLOSE_WRITE)).isGreaterThanOrEqualTo(8);
  }
}

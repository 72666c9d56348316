package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Job.eventually;
import static dev.frazil.flink.sink.testing.Lake.awaitIdsUpTo;
import static dev.frazil.flink.sink.testing.Lake.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.RecordedMetrics;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A running job beside other writers and changes, and what it tells about itself. */
class StreamingWriteTest {
  @TempDir Path folder;
  private final Feed feed = new Feed(1);
  private Lake lake;
  private Table table;
  private StreamExecutionEnvironment environment;

  @BeforeEach
  void createTable() {
    lake = new Lake(Lake.Kind.REST, folder);
    table = lake.create("events", Lake.SCHEMA, Lake.BY_PART, Map.of());
    environment = Job.environment(Job.checkpointed(folder, 2, 0));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void theSummaryNamesTheJobAndTheWatermarkUpToWhichRowsAreComplete() throws Exception {
    lake.sink(feed.ids(environment), table)
        .setSnapshotProperty("team", "données")
        .set("flink.max-continuous-empty-commits", "1")
        .append();
    try (Job job = Job.start(environment)) {
      feed.send(100);
      String checkpoint = job.checkpoint();
      awaitIdsUpTo(table, 100);
      assertThat(table.currentSnapshot().summary())
          .containsEntry("flink.job-id", job.id().toHexString())
          .containsEntry("flink.max-committed-checkpoint-id", checkpoint.replaceAll(".*-", ""))
          .containsEntry("frazil.watermark", "100")
          .containsEntry("engine-name", "flink")
          .containsEntry("team", "données")
          .containsKeys("flink.operator-id", "engine-version", "frazil.run-id");

      feed.send(150);
      job.stop(folder.resolve("savepoints"), true);
    }
    awaitIdsUpTo(table, 150);
    assertThat(table.currentSnapshot().summary()).containsEntry("frazil.watermark", "150");
  }

  @Test
  void metricsCountWhatWasFlushedAndCommitted() throws Exception {
    lake.sink(feed.ids(environment), table).set("table-refresh-interval", "0s").append();
    try (Job job = Job.start(environment)) {
      for (int last = 100; last <= 200; last += 100) {
        feed.send(last);
        job.checkpoint();
      }
      String committer = ".IcebergFilesCommitter.table.lake_db_events.";
      eventually().until(() -> sum(committer + "committedDataFilesRecordCount") == 200);
      List<DataFile> files = Lake.files(table);
      long bytes = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();

      String writer = ".IcebergStreamWriter.table.lake_db_events.";
      assertThat(sum(writer + "flushedDataFiles")).isEqualTo(files.size());
      assertThat(sum(".frazil.engine.vectorized.files")).isEqualTo(files.size());
      assertThat(sum(committer + "committedDataFilesCount")).isEqualTo(files.size());
      assertThat(sum(committer + "committedDataFilesByteCount")).isEqualTo(bytes);
      assertThat(sum(".frazil.io.bytesWritten")).isEqualTo(bytes);
      assertThat(sum(".numBytesSend")).isEqualTo(bytes);
      assertThat(sum(".numRecordsSend")).isEqualTo(200);
      assertThat(RecordedMetrics.find(writer + "dataFilesSizeHistogram", Histogram.class))
          .extracting(Histogram::getCount)
          .containsExactly(files.size() / 2L, files.size() / 2L);
      assertThat(RecordedMetrics.find(writer + "lastFlushDurationMs", Gauge.class)).hasSize(2);
      for (String gauge :
          List.of(
              "lastCheckpointDurationMs",
              "lastCommitDurationMs",
              "elapsedSecondsSinceLastSuccessfulCommit")) {
        assertThat(RecordedMetrics.find(committer + gauge, Gauge.class)).as(gauge).hasSize(1);
      }
    }
  }

  private static long sum(String counter) {
    List<Counter> subtasks = RecordedMetrics.find(counter, Counter.class);
    assertThat(subtasks).as(counter).isNotEmpty();
    return subtasks.stream().mapToLong(Counter::getCount).sum();
  }

  @Test
  void aReloadedTableBringsItsNewPropertiesAndStagingGoesWhereItIsTold() throws Exception {
    Path staging = folder.resolve("staging");
    Path moved = folder.resolve("moved");
    lake.sink(feed.ids(environment), table)
        .set("table-refresh-interval", "0s")
        .set("flink.manifests.location", "file://" + staging + "/")
        .append();
    try (Job job = Job.start(environment)) {
      job.checkpoint();
      table.updateProperties().set(TableProperties.WRITE_DATA_LOCATION, "file://" + moved).commit();
      job.checkpoint();
      feed.send(100);
      job.stop(folder.resolve("savepoints"), false);
    }
    awaitIdsUpTo(table, 100);
    assertThat(Lake.files(table)).allMatch(file -> file.location().contains("/moved/"));
    assertThat(Files.isDirectory(staging)).isTrue();
    assertThat(staging).isEmptyDirectory();
  }

  @Test
  void columnsAndPartitionsMayChangeUnderTheJob() throws Exception {
    lake.sink(feed.ids(environment), table).append();
    try (Job job = Job.start(environment)) {
      feed.send(100);
      job.checkpoint();
      awaitIdsUpTo(table, 100);

      feed.send(150);
      table
          .updateSchema()
          .addColumn("note", Types.StringType.get())
          .renameColumn("name", "title")
          .updateColumn("part", Types.LongType.get())
          .commit();
      table.updateSpec().addField(Expressions.bucket("id", 4)).commit();
      feed.send(200);
      job.checkpoint();
      awaitIdsUpTo(table, 200);
    }
    List<Record> ones =
        Reference.read(IcebergGenerics.read(table).where(Expressions.equal("part", 1L)));
    assertThat(ones)
        .hasSize(67)
        .allMatch(row -> row.getField("title").equals("row " + row.getField("id")))
        .allMatch(row -> row.getField("note") == null);
  }

  @Test
  void severalSinksAndJobsShareATableAndItsBranches() throws Exception {
    table.updateProperties().set(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "5").commit();
    table.updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "20").commit();
    table.manageSnapshots().createBranch("audit").commit();
    environment = Job.environment(Job.checkpointed(folder, 2, 1));
    DataStream<Long> ids = feed.ids(environment);
    lake.sink(ids.filter(id -> id % 2 == 0), table).append();
    lake.sink(ids.filter(id -> id % 2 == 1), table).append();
    lake.sink(ids, table).toBranch("audit").uidSuffix("audit").append();
    Feed otherFeed = new Feed(301);
    StreamExecutionEnvironment otherJob = Job.environment(Job.checkpointed(folder, 1, 0));
    lake.sink(otherFeed.ids(otherJob), table).append();

    try (Job job = Job.start(environment);
        Job other = Job.start(otherJob)) {
      for (int last = 100; last <= 300; last += 100) {
        feed.send(last);
        otherFeed.send(300 + last);
        job.checkpoint();
        other.checkpoint();
        if (last == 200) {
          feed.crash();
        }
      }
      job.stop(folder.resolve("savepoints"), false);
      awaitIdsUpTo(table, 600);
    }
    long audit = table.snapshot("audit").snapshotId();
    assertThat(Lake.ids(Reference.read(IcebergGenerics.read(table).useSnapshot(audit))))
        .isEqualTo(range(1, 300));
  }

  @Test
  void concurrentCheckpointsLandInOrder() throws Exception {
    Configuration config = Job.checkpointed(folder, 2, 0);
    config.setString("execution.checkpointing.max-concurrent-checkpoints", "3");
    environment = Job.environment(config);
    lake.sink(feed.ids(environment), table).append();
    CountDownLatch release = new CountDownLatch(1);
    lake.storage().on(call -> call.path().contains("frazil-staged")).holdUntil(release);
    try (Job job = Job.start(environment)) {
      job.checkpoint();
      CompletableFuture<String> last = null;
      for (int round = 1; round <= 3; round++) {
        feed.send(100 * round);
        last = job.startCheckpoint();
        int files = 6 * round;
        eventually()
            .until(() -> lake.storage().calls(Operation.CLOSE_WRITE, ".parquet").size() == files);
      }
      assertThat(Lake.snapshots(table)).isEmpty();
      release.countDown();
      last.get();
      awaitIdsUpTo(table, 300);
    }
    assertThat(Lake.snapshots(table))
        .extracting(snapshot -> snapshot.summary().get("frazil.watermark"))
        .containsExactly("100", "200", "300");
  }

  @Test
  void aTableThatWasReplacedUnderItsNameIsNotWritten() throws Exception {
    lake.sink(feed.ids(environment), table).append();
    lake.drop(table);
    Table replacement = lake.create("events");

    assertThatThrownBy(() -> Job.run(environment))
        .rootCause()
        .hasMessageContainingAll(table.uuid().toString(), replacement.uuid().toString());
  }

  @Test
  void anUnboundedJobWithoutCheckpointsIsWarnedAndCommitsWhenDrained() throws Exception {
    environment = Job.environment(Job.plain(2));
    lake.sink(feed.ids(environment), table).append();
    PrintStream original = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      environment.getStreamGraph(false);
    } finally {
      System.setErr(original);
    }
    assertThat(log.toString(UTF_8))
        .contains("WARN", "lake.db.events", "execution.checkpointing.interval");

    try (Job job = Job.start(environment)) {
      feed.send(100);
      eventually()
          .ignoreExceptions()
          .until(() -> job.stop(folder.resolve("savepoints"), true) != null);
    }
    awaitIdsUpTo(table, 100);
  }
}

package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Lake.range;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs whose input ends: appends and overwrites, in each way that Flink can run them. */
class BoundedWriteTest {
  enum Mode {
    BATCH,
    BATCH_WITH_A_CHECKPOINT_INTERVAL,
    STREAMING,
    CHECKPOINTED
  }

  @TempDir Path folder;
  private Lake lake;
  private Table table;

  @BeforeEach
  void createTable() {
    lake = new Lake(Lake.Kind.JDBC, folder);
    table =
        lake.create(
            "events", Lake.SCHEMA, Lake.BY_PART, Map.of(TableProperties.COMMIT_NUM_RETRIES, "0"));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private StreamExecutionEnvironment environment(Mode mode, int restarts) {
    Configuration config =
        mode == Mode.BATCH || mode == Mode.STREAMING
            ? Job.restarting(2, restarts)
            : Job.checkpointed(folder, 2, restarts);
    if (mode == Mode.BATCH || mode == Mode.BATCH_WITH_A_CHECKPOINT_INTERVAL) {
      config.setString("execution.runtime-mode", "batch");
    }
    return Job.environment(config);
  }

  private void write(Mode mode, List<Long> ids, UnaryOperator<FrazilSink.Builder> settings)
      throws Exception {
    StreamExecutionEnvironment environment = environment(mode, 0);
    DataStream<Long> chosen = environment.fromSequence(1, 100).filter(ids::contains);
    settings.apply(lake.sink(chosen, table)).append();
    Job.run(environment);
  }

  @Test
  void aTableThatTheCallerHasLoadedIsNotLoadedAgainButMustBeTheLoaders() throws Exception {
    StreamExecutionEnvironment environment = environment(Mode.BATCH, 0);
    lake.sink(environment.fromSequence(1, 3), table).table(table).append();
    assertThat(lake.storage().calls()).isEmpty();
    Job.run(environment);

    Table other = lake.create("other");
    assertThatThrownBy(() -> write(Mode.BATCH, List.of(4L), sink -> sink.table(other)))
        .hasStackTraceContaining(other.uuid().toString());
    assertThat(Lake.ids(table)).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @EnumSource
  void commitsOnceAtTheEndThoughTheReplyIsLostAndTheJobRecovers(Mode mode) throws Exception {
    BooleanSupplier lost = lake.loseNextReply(table);
    for (int first : new int[] {1, 5001}) {
      StreamExecutionEnvironment environment = environment(mode, 1);
      lake.sink(environment.fromSequence(first, first + 4999), table).append();
      Job.run(environment);
    }

    assertThat(lost.getAsBoolean()).isTrue();
    assertThat(Lake.ids(table)).isEqualTo(range(1, 10_000));
    assertThat(Lake.snapshots(table))
        .hasSize(2)
        .noneMatch(snapshot -> snapshot.summary().containsKey("frazil.watermark"));
  }

  @ParameterizedTest
  @EnumSource(names = {"BATCH", "STREAMING"})
  void theWriterChainsToItsInput(Mode mode) {
    StreamExecutionEnvironment environment = environment(mode, 0);
    lake.sink(environment.fromSequence(1, 10), table).append();
    StreamExecutionEnvironment narrower = environment(mode, 0);
    lake.sink(narrower.fromSequence(1, 10).setParallelism(3), table).append();

    for (StreamExecutionEnvironment job : List.of(environment, narrower)) {
      assertThat(job.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources())
          .extracting(JobVertex::getName)
          .containsExactly(
              "Source: Sequence Source -> Map -> lake.db.events: Writer",
              "lake.db.events: Pre-commit",
              "lake.db.events: Committer");
    }
  }

  @Test
  void noRowsMakeNoSnapshot() throws Exception {
    write(Mode.BATCH, List.of(), sink -> sink);
    write(Mode.BATCH, List.of(), sink -> sink.overwrite(true));

    assertThat(Lake.snapshots(table)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"BATCH", "CHECKPOINTED"})
  void aDynamicOverwriteReplacesThePartitionsThatGetRows(Mode mode) throws Exception {
    write(mode, range(1, 6), sink -> sink);
    write(mode, List.of(10L, 13L, 30L), sink -> sink.overwrite(true));

    assertThat(Lake.ids(table)).containsExactly(2L, 5L, 10L, 13L, 30L);
    assertThat(table.currentSnapshot().operation()).isEqualTo("overwrite");
  }

  @Test
  void aDynamicOverwriteNeverLeavesAPartitionsRowsBehindInFilesOfAnOlderSpec() throws Exception {
    write(Mode.BATCH, range(1, 6), sink -> sink);
    table.refresh();
    table.updateSpec().removeField("part").addField(Expressions.truncate("id", 10)).commit();

    write(Mode.BATCH, List.of(11L, 21L), sink -> sink);
    write(Mode.BATCH, List.of(12L), sink -> sink.overwrite(true));
    assertThat(Lake.ids(table)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 12L, 21L);

    assertThatThrownBy(() -> write(Mode.BATCH, List.of(7L), sink -> sink.overwrite(true)))
        .hasStackTraceContaining("older partition spec");
    assertThatThrownBy(
            () -> write(Mode.BATCH, List.of(7L), sink -> sink.overwrite(true).toBranch("new")))
        .hasStackTraceContaining("older partition spec");
    write(Mode.BATCH, List.of(7L), sink -> sink.overwrite(Expressions.lessThan("id", 10L)));
    assertThat(Lake.ids(table)).containsExactly(7L, 12L, 21L);
  }

  @Test
  void anUnpartitionedTableIsReplacedEvenByNoRows() throws Exception {
    table = lake.create("flat");
    write(Mode.BATCH, range(1, 6), sink -> sink);

    write(Mode.BATCH, range(7, 8), sink -> sink.overwrite(true));
    assertThat(Lake.ids(table)).containsExactly(7L, 8L);

    write(Mode.BATCH, List.of(), sink -> sink.set("overwrite-enabled", "true"));
    assertThat(Lake.ids(table)).isEmpty();
  }

  @Test
  void aStaticOverwriteReplacesThePartitionsThatMatch() throws Exception {
    write(Mode.BATCH, range(1, 6), sink -> sink);

    write(Mode.BATCH, List.of(10L), sink -> sink.overwrite(equal("part", 1)));
    assertThat(Lake.ids(table)).containsExactly(2L, 3L, 5L, 6L, 10L);

    write(Mode.BATCH, List.of(), sink -> sink.overwrite(equal("part", 2)));
    assertThat(Lake.ids(table)).containsExactly(3L, 6L, 10L);

    assertThatThrownBy(
            () -> write(Mode.BATCH, List.of(13L, 14L), sink -> sink.overwrite(equal("part", 1))))
        .hasStackTraceContaining("table lake.db.events, and is unchanged")
        .hasStackTraceContaining("do not match filter");
    assertThat(Lake.ids(table)).containsExactly(3L, 6L, 10L);
  }

  @Test
  void anOverwriteThatRecoversFromItsFinalCheckpointKeepsItsRows() throws Exception {
    table = lake.create("flat");
    table.updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
    write(Mode.BATCH, range(1, 6), sink -> sink);
    BooleanSupplier lost = lake.loseNextReply(table);

    StreamExecutionEnvironment environment = environment(Mode.CHECKPOINTED, 1);
    lake.sink(environment.fromSequence(7, 9), table).overwrite(true).append();
    Job.run(environment);

    assertThat(lost.getAsBoolean()).isTrue();
    assertThat(Lake.ids(table)).isEqualTo(range(7, 9));
  }

  @Test
  void withoutCheckpointsASavepointCarriesItsRowsToTheNextJob() throws Exception {
    Feed feed = new Feed(1);
    StreamExecutionEnvironment first = environment(Mode.STREAMING, 0);
    lake.sink(feed.ids(first), table).append();
    String savepoint;
    try (Job job = Job.start(first)) {
      feed.send(100);
      savepoint =
          Job.eventually()
              .ignoreExceptions()
              .until(() -> job.savepoint(folder.resolve("savepoints")), path -> true);
    }
    assertThat(Lake.snapshots(table)).isEmpty();

    StreamExecutionEnvironment second = environment(Mode.CHECKPOINTED, 0);
    lake.sink(feed.ids(second), table).append();
    try (Job job = Job.restore(second, savepoint)) {
      feed.send(200);
      job.checkpoint();
      Lake.awaitIdsUpTo(table, 200);
    }
  }
}

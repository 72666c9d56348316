package dev.frazil.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.source.RandomCommits.Kind;
import dev.frazil.flink.source.RandomCommits.Value;
import dev.frazil.testing.data.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds a changelog to the differences between a model's states, change by change. */
class ChangelogModelTest {
  private static final int ROUNDS = 3;

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());
  @RegisterExtension final Warehouse warehouse = new Warehouse();
  @TempDir Path savepoints;

  /** For each key, the changes that it must have had, in order. */
  private final Map<String, List<String>> expected = new HashMap<>();

  private JobClient job;
  private boolean isKeyed;
  private Predicate<Value> filter;

  /** A job that went on would take the next case's slots, and record into its results. */
  @AfterEach
  void endJob() throws Exception {
    job.cancel().exceptionally(hasEnded -> null).get();
    job.getJobExecutionResult().exceptionally(cancelled -> null).get();
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, true, false, false, rocksdb, parquet",
    "2, 3, true, true, true, hashmap, parquet",
    "3, 2, false, true, false, hashmap, avro",
    "4, 3, false, false, true, rocksdb, orc"
  })
  void everyKeyGetsItsNetChangesInCommitOrderAcrossFailuresAndRescales(
      long seed,
      int format,
      boolean keyed,
      boolean filtered,
      boolean unaligned,
      String backend,
      String files)
      throws Exception {
    Random random = new Random(seed + Long.getLong("seed", 0));
    Table table =
        warehouse.create(
            "t",
            new Schema(RandomCommits.COLUMNS, keyed ? Set.of(1) : Set.of()),
            PartitionSpec.unpartitioned(),
            Map.of("format-version", String.valueOf(format), "write.format.default", files));
    isKeyed = keyed;
    filter = row -> !filtered || !"asia".equals(row.region());
    RandomCommits commits = new RandomCommits(table, random);
    for (Kind kind : List.of(Kind.APPEND, Kind.EQUALITY, Kind.POSITIONS)) {
      commits.commit(kind);
    }
    expect(List.of(), commits.rows());
    FrazilSource.Builder source =
        warehouse
            .source("t")
            .changelog()
            // The table gains columns, and a savepoint within a snapshot restores only to the same.
            .project(table.schema())
            .set("monitor-interval", "20ms")
            // One file for each split. Avro is cut at any byte, so a lower size means many parts.
            .splitSize(1024)
            .set("table.exec.iceberg.fetch-batch-record-count", "4");
    if (filtered) {
      source.filters(List.of(Expressions.notEqual("region", "asia")));
    }

    ChangeRecorder.reset();
    Configuration settings =
        Jobs.restarting()
            .set(CheckpointingOptions.ENABLE_UNALIGNED, unaligned)
            .set(StateBackendOptions.STATE_BACKEND, backend);
    for (int round = 0; round < ROUNDS; round++) {
      StreamExecutionEnvironment env =
          Jobs.environment(settings)
              .setParallelism(1 + (round + format) % Jobs.SLOTS)
              .enableCheckpointing(50);
      ChangeRecorder.attach(
          source
              .buildStream(env)
              .uid("source")
              .map(ChangelogModelTest::text)
              .returns(Types.STRING)
              .uid("text"));
      job = env.executeAsync();
      // Until a checkpoint holds the first scan, a restart would scan a later snapshot.
      Jobs.await(job, () -> !ChangeRecorder.committed().isEmpty());
      ChangeRecorder.failAfter(5 + random.nextInt(20));
      List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
      Collections.shuffle(kinds, random);
      for (Kind kind : kinds) {
        List<Value> before = commits.rows();
        commits.commit(kind);
        expect(before, commits.rows());
      }
      // A round may have fewer changes than the failure waits for.
      Jobs.await(job, () -> ChangeRecorder.hasFailed() || hasAllChanges());
      if (round < ROUNDS - 1) {
        // A stop that meets a restart is refused, and holds up the checkpoints.
        Jobs.await(job, ChangeRecorder::hasCheckpointedSinceFailure);
        settings.set(StateRecoveryOptions.SAVEPOINT_PATH, Jobs.stop(job, savepoints));
      } else {
        assertThat(
                Reference.read(table).stream().map(row -> text(row.get(0), row.get(1), row.get(2))))
            .as("the model, judged by Iceberg's reader")
            .containsExactlyInAnyOrderElementsOf(
                commits.rows().stream().map(ChangelogModelTest::text).toList());
        assertAllChangesCome();
      }
    }
  }

  private boolean hasAllChanges() {
    return ChangeRecorder.committed().size()
        >= expected.values().stream().mapToInt(List::size).sum();
  }

  private void assertAllChangesCome() throws Exception {
    try {
      Jobs.await(job, this::hasAllChanges);
    } catch (ConditionTimeoutException e) {
      assertThat(seen()).as("what came in time").containsExactlyInAnyOrderEntriesOf(expected);
    }
    job.cancel().get();
    assertThat(seen()).containsExactlyInAnyOrderEntriesOf(expected);
  }

  private Map<String, List<String>> seen() {
    Map<String, List<String>> seen = new HashMap<>();
    for (String change : ChangeRecorder.committed()) {
      seen.computeIfAbsent(key(change.substring(2)), key -> new ArrayList<>()).add(change);
    }
    return seen;
  }

  private void expect(List<Value> before, List<Value> after) {
    List<String> removed = visible(before);
    List<String> added = visible(after);
    added.removeIf(removed::remove);
    for (String row : removed) {
      Optional<String> successor =
          added.stream().filter(other -> key(other).equals(key(row))).findAny();
      changesOf(row).add((successor.isPresent() ? "-U" : "-D") + row);
      successor.ifPresent(
          other -> {
            changesOf(row).add("+U" + other);
            added.remove(other);
          });
    }
    added.forEach(row -> changesOf(row).add("+I" + row));
  }

  private List<String> visible(List<Value> rows) {
    return new ArrayList<>(rows.stream().filter(filter).map(ChangelogModelTest::text).toList());
  }

  private List<String> changesOf(String row) {
    return expected.computeIfAbsent(key(row), key -> new ArrayList<>());
  }

  private String key(String row) {
    return isKeyed ? row.substring(0, row.indexOf('|')) : row;
  }

  private static String text(Value row) {
    return text(row.id(), row.region(), row.tags());
  }

  private static String text(RowData row) {
    List<Integer> tags = row.isNullAt(2) ? null : new ArrayList<>();
    for (int i = 0; tags != null && i < row.getArray(2).size(); i++) {
      tags.add(row.getArray(2).isNullAt(i) ? null : row.getArray(2).getInt(i));
    }
    return row.getRowKind().shortString()
        + text(row.getLong(0), row.isNullAt(1) ? null : row.getString(1), tags);
  }

  private static String text(Object id, Object region, Object tags) {
    return id + "|" + region + "|" + tags;
  }
}

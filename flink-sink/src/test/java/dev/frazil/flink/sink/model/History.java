package dev.frazil.flink.sink.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.Readers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/**
 * One seed's table and jobs. The seed fixes the changes and the steps; races are left to chance, so
 * each snapshot is judged by what its own checkpoint held.
 */
final class History implements AutoCloseable {
  static final Schema KEYED = new Schema(Lake.SCHEMA.columns(), Set.of(1));
  private static final int STEPS = 30;
  private static final int MOST_CHANGES_PER_STEP = 150;

  private final Random random;
  private final Path folder;
  private final Lake lake;
  private final Table table;
  private final Changes changes;
  private final boolean retracts;
  private final boolean compactsInJob;
  private final boolean expires;
  private final List<String> log = new ArrayList<>();
  private final Map<String, Feed> feedsByJob = new HashMap<>();
  private final Map<Long, List<String>> judged = new HashMap<>();
  private final Deque<Supplier<?>> plannedCompactions = new ArrayDeque<>();
  private Feed feed;
  private Job job;
  private Replay replay;
  private int crashes;
  private long allowed = -1;

  /** Neighbouring seeds differ in format, partitioning, kind of stream and maintenance. */
  History(long seed, Path folder) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.folder = folder;
    this.retracts = seed % 3 == 0;
    this.compactsInJob = seed % 5 == 1 || seed % 5 == 2;
    this.expires = seed % 7 == 3 || seed % 7 == 4;
    this.lake = new Lake(Lake.Kind.JDBC, folder);
    this.table =
        lake.create(
            "keyed",
            KEYED,
            seed / 2 % 2 == 0 ? Lake.BY_PART : PartitionSpec.unpartitioned(),
            Map.of("format-version", seed % 2 == 0 ? "2" : "3", "commit.retry.min-wait-ms", "5"));
    this.changes =
        new Changes(random, (STEPS + 1) * MOST_CHANGES_PER_STEP, 3 + random.nextInt(30), retracts);
  }

  Table table() {
    return table;
  }

  List<String> log() {
    return log;
  }

  /** Runs all steps and judges all snapshots. Returns the final rows. */
  List<String> run() throws Exception {
    start(null);
    int replayFrom = random.nextInt(STEPS);
    for (int step = 0; step < STEPS; step++) {
      allowMore();
      if (random.nextBoolean()) {
        feed.send(allowed);
      }
      act(new Random(random.nextLong()));
      if (step == replayFrom && !expires) {
        log.add("start the changelog");
        replay = new Replay(lake.loader(table), 2, Map.of());
      }
    }
    allowMore();
    stop();
    plannedCompactions.forEach(Supplier::get);
    List<String> rows = changes.rowsAfter(id -> id <= allowed);
    assertThat(judgeNewSnapshots()).as("the final table").isEqualTo(rows);
    if (!expires) {
      replay.awaitRows(rows);
      replay.close();
      replay =
          new Replay(
              lake.loader(table),
              3,
              Map.of("starting-strategy", "INCREMENTAL_FROM_EARLIEST_SNAPSHOT"));
      replay.awaitRows(rows);
    }
    return rows;
  }

  private void allowMore() {
    allowed += 1 + random.nextInt(MOST_CHANGES_PER_STEP);
    feed.allow(allowed);
  }

  private void act(Random dice) throws Exception {
    switch (dice.nextInt(16)) {
      case 0 -> {
        log.add("crash");
        crash();
      }
      case 1 -> {
        log.add("crash with a commit under way");
        job.checkpoint();
        crash();
      }
      case 2 -> {
        log.add("lose a commit's reply");
        BooleanSupplier lost = lake.loseNextReply(table);
        feed.send(allowed);
        Job.eventually().until(() -> job.checkpoint() != null && lost.getAsBoolean());
      }
      case 3 -> {
        log.add("cancel, and rescale from the checkpoint");
        String checkpoint = job.checkpoint();
        endJob();
        maybeCompactWhileDown(dice);
        start(checkpoint);
      }
      case 4 -> {
        boolean keepsState = dice.nextBoolean();
        log.add(keepsState ? "rescale from a savepoint" : "stop, and start with no state");
        String savepoint = stop();
        maybeCompactWhileDown(dice);
        start(keepsState ? savepoint : null);
      }
      case 5, 6 -> log.add("foreign compaction: " + Compactors.foreign(table, dice).get());
      case 7 -> {
        log.add("plan a compaction");
        plannedCompactions.add(
            dice.nextInt(3) == 0
                ? Compactors.foreign(table, dice)
                : Compactors.frazil(lake.loader(table)));
        job.checkpoint();
      }
      default -> {
        log.add("checkpoint");
        job.checkpoint();
        if (!plannedCompactions.isEmpty()) {
          log.add("commit a compaction: " + plannedCompactions.remove().get());
        }
        if (expires && dice.nextInt(3) == 0) {
          expire();
        }
      }
    }
  }

  private void maybeCompactWhileDown(Random dice) {
    if (dice.nextBoolean()) {
      log.add("foreign compaction while down: " + Compactors.foreign(table, dice).get());
    }
  }

  /** Drops the history but keeps the files, which a reader of an expired snapshot may yet need. */
  private void expire() throws IOException {
    log.add("expire");
    judgeNewSnapshots();
    Snapshot last = table.currentSnapshot();
    if (last != null) {
      table
          .expireSnapshots()
          .expireOlderThan(last.timestampMillis())
          .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
          .commit();
    }
  }

  private void crash() {
    feed.crash();
    crashes++;
  }

  private void start(String state) throws Exception {
    feed = new Feed(allowed + 1);
    crashes = 0;
    Configuration config = Job.checkpointed(folder, 1 + random.nextInt(3), STEPS);
    StreamExecutionEnvironment environment = Job.environment(config);
    FrazilSink.Builder sink =
        FrazilSink.forRowData(
                feed.ids(environment)
                    .flatMap(changes, InternalTypeInfo.of(FlinkTypes.toFlink(KEYED))))
            .tableLoader(lake.loader(table))
            .set("upsert-enabled", String.valueOf(!retracts));
    if (compactsInJob) {
      sink.set("flink-maintenance.rewrite.enabled", "true")
          .set("flink-maintenance.rewrite.schedule.commit-count", "2")
          .set("flink-maintenance.rewrite.min-input-files", "2")
          .set("flink-maintenance.rate-limit-seconds", "0")
          .set("flink-maintenance.lock-check-delay-seconds", "0");
    }
    sink.append();
    job = Job.restore(environment, state);
    feedsByJob.put(job.id().toHexString(), feed);
  }

  private String stop() throws Exception {
    feed.send(allowed);
    job.checkpoint();
    String savepoint = job.stop(folder.resolve("savepoints"), false);
    endJob();
    return savepoint;
  }

  private void endJob() throws Exception {
    job.close();
    assertThat(feed.restarts()).as("restarts, which only crashes may cause").isEqualTo(crashes);
  }

  /** Returns the rows of the last snapshot. */
  private List<String> judgeNewSnapshots() throws IOException {
    List<String> expected = List.of();
    for (Snapshot snapshot : Lake.snapshots(table)) {
      long id = snapshot.snapshotId();
      if (judged.containsKey(id)) {
        expected = judged.get(id);
        continue;
      }
      Map<String, String> summary = snapshot.summary();
      if (!snapshot.operation().equals(DataOperations.REPLACE)) {
        long checkpoint = Long.parseLong(summary.get("flink.max-committed-checkpoint-id"));
        expected =
            changes.rowsAfter(feedsByJob.get(summary.get("flink.job-id")).sentBefore(checkpoint));
      }
      assertThat(Readers.iceberg(table, id))
          .as("Iceberg's read of %s", snapshot)
          .isEqualTo(expected);
      assertThat(Readers.frazil(table, id)).as("Frazil's read of %s", snapshot).isEqualTo(expected);
      assertThat(summary).containsEntry(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "0");
      judged.put(id, expected);
    }
    return expected;
  }

  @Override
  public void close() throws Exception {
    try (lake;
        Job writing = job;
        Replay reading = replay) {
      log.add("end");
    }
  }
}

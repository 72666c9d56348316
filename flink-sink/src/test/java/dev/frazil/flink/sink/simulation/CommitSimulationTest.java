package dev.frazil.flink.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Drives the real writer and committer through seeded schedules of failures. Run more of them with
 * {@code -Dfrazil.schedules=5000}, and one again with {@code -Dfrazil.schedules=1 -Dfrazil.seed=N}.
 */
class CommitSimulationTest {
  private static final int SCHEDULES = Integer.getInteger("frazil.schedules", 100);
  private static final long FIRST_SEED = Long.getLong("frazil.seed", 0);

  // Iceberg sleeps while it waits for its pools, so more threads than cores pay off.
  private static final int THREADS = 8;

  private record Outcome(long seed, List<Enum<?>> trace, String failure) {}

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void everyRowLandsOnce() throws Exception {
    List<Callable<Outcome>> schedules = new ArrayList<>();
    LongStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
        .forEach(seed -> schedules.add(() -> run(seed, UnaryOperator.identity())));
    Set<Enum<?>> seen = new HashSet<>();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Outcome> future : pool.invokeAll(schedules)) {
        Outcome outcome = future.get();
        assertThat(outcome.failure()).as("seed %d: %s", outcome.seed(), outcome.trace()).isNull();
        seen.addAll(outcome.trace());
      }
    } finally {
      pool.shutdownNow();
    }
    if (SCHEDULES >= 100) {
      assertThat(seen).contains(Schedule.Event.values()).contains(Schedule.Fault.values());
    }
  }

  @Test
  void withTheIdentityCheckBlindRowsRepeatAndTheSeedReplays() {
    Outcome failed =
        LongStream.range(0, 50)
            .mapToObj(seed -> run(seed, CommitSimulationTest::hideIdentities))
            .filter(outcome -> String.valueOf(outcome.failure()).contains("the table's ids"))
            .findFirst()
            .orElseThrow();

    assertThat(run(failed.seed(), CommitSimulationTest::hideIdentities)).isEqualTo(failed);
    assertThat(run(failed.seed(), UnaryOperator.identity()).failure()).isNull();
  }

  /** Renames the properties and summary entries that the check reads. */
  private static TableMetadata hideIdentities(TableMetadata metadata) {
    return TableMetadataParser.fromJson(
        TableMetadataParser.toJson(metadata).replace("frazil.run", "hidden.run"));
  }

  private static Outcome run(long seed, UnaryOperator<TableMetadata> tampering) {
    List<Enum<?>> trace = List.of();
    try (Schedule schedule = new Schedule(seed, tampering)) {
      trace = schedule.trace();
      schedule.run();
      return new Outcome(seed, trace, null);
    } catch (IOException | RuntimeException | AssertionError e) {
      return new Outcome(seed, trace, e.toString());
    }
  }
}

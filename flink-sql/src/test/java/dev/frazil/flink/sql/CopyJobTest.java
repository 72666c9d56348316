package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

/** Jobs that have Frazil at both ends. */
class CopyJobTest extends SqlTestBase {
  private static final int ROWS = 12_000;
  private static final int FAILURES = 3;
  private static final AtomicInteger FAILED = new AtomicInteger();

  private void createTables() {
    sql("CREATE TABLE origin (id BIGINT, part INT)");
    sql("CREATE TABLE copied (id BIGINT, part INT) PARTITIONED BY (part)");
    Table origin = table("origin");
    for (long first = 0; first < ROWS; first += ROWS / 2) {
      Reference.append(
          origin,
          LongStream.range(first, first + ROWS / 2)
              .mapToObj(id -> record(origin, id, (int) id % 2))
              .toList());
    }
  }

  private void assertCopiedOnce() {
    assertThat(
            Reference.read(table("copied")).stream()
                .map(row -> row.get(0, Long.class))
                .sorted()
                .toList())
        .isEqualTo(LongStream.range(0, ROWS).boxed().toList());
  }

  @Test
  void failuresInTheMiddleOfReadingAndWritingGiveEveryRowOnce() {
    createTables();
    openSession(EnvironmentSettings.inStreamingMode());
    set("execution.checkpointing.interval", "50 ms");
    set("restart-strategy.type", "fixed-delay");
    set("restart-strategy.fixed-delay.attempts", FAILURES);
    set("restart-strategy.fixed-delay.delay", "10 ms");
    session.createTemporarySystemFunction("flaky", Flaky.class);

    sql("INSERT INTO copied SELECT flaky(id), part FROM origin");

    assertThat(FAILED).hasValue(FAILURES);
    assertThat(table("copied").snapshots())
        .as("commits between the failures")
        .hasSizeGreaterThan(FAILURES);
    assertCopiedOnce();
  }

  @Test
  void aHintTurnsMaintenanceOn() {
    createTables();

    sql(
        "INSERT INTO copied /*+ OPTIONS('flink-maintenance.rewrite.enabled'='true', 'flink-maintenance.rewrite.rewrite-all'='true') */ SELECT * FROM origin");

    assertThat(table("copied").currentSnapshot().operation()).isEqualTo("replace");
    assertCopiedOnce();
  }

  /** Is slow enough for many checkpoints, and fails inside a file until it has done so enough. */
  public static class Flaky extends ScalarFunction {
    private int rows;

    @Override
    public void open(FunctionContext context) {
      rows = 0;
    }

    public Long eval(Long id) {
      if (FAILED.get() < FAILURES) {
        LockSupport.parkNanos(1_000_000);
        if (++rows == 1_500) {
          FAILED.incrementAndGet();
          throw new IllegalStateException("Failing on purpose");
        }
      }
      return id;
    }
  }
}

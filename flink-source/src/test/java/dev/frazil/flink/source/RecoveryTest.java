package dev.frazil.flink.source;

import static dev.frazil.flink.source.Warehouse.append;
import static dev.frazil.flink.source.Warehouse.ids;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecoveryTest {
  private static final int ROWS = 20_000;
  private static final int FAILURES = 4;
  private static final AtomicInteger FAILED = new AtomicInteger();

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());

  @RegisterExtension final Warehouse warehouse = new Warehouse();

  @BeforeEach
  void writeFilesOfSeveralRowGroups() {
    FAILED.set(0);
    Table table =
        warehouse.create(
            "t",
            Warehouse.SCHEMA,
            PartitionSpec.unpartitioned(),
            Map.of(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "2000"));
    for (int first = 1; first < ROWS; first += ROWS / 10) {
      append(table, first, first + ROWS / 10 - 1);
    }
  }

  @Test
  void failuresInTheMiddleOfFilesGiveEveryRowOnce() throws Exception {
    StreamExecutionEnvironment env = restarting().enableCheckpointing(20);
    FrazilSource.Builder source =
        warehouse.source("t").filters(List.of(Expressions.notEqual("name", "name-1")));

    List<Long> read = Jobs.collect(source.buildStream(env).map(new FailAfterCheckpoint()));

    assertThat(FAILED).hasValueGreaterThanOrEqualTo(FAILURES);
    assertThat(Jobs.sorted(read))
        .isEqualTo(ids(1, ROWS).stream().filter(id -> id % 3 != 1).toList());
  }

  @Test
  void aFailedBatchTaskGetsItsSplitsAgain() throws Exception {
    StreamExecutionEnvironment env = restarting().setRuntimeMode(RuntimeExecutionMode.BATCH);

    List<Long> read =
        Jobs.collect(
            Jobs.idsOf(warehouse.source("t").buildStream(env))
                .filter(
                    id -> {
                      if (id == ROWS / 2 + 7 && FAILED.incrementAndGet() == 1) {
                        throw new IllegalStateException("Failing on purpose");
                      }
                      return true;
                    }));

    assertThat(FAILED).hasValue(2);
    assertThat(Jobs.sorted(read)).isEqualTo(ids(1, ROWS));
  }

  private static StreamExecutionEnvironment restarting() {
    return Jobs.environment(
        new Configuration()
            .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 2 * FAILURES)
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(10)));
  }

  /** Is slow until it has failed often enough, each time some rows after a checkpoint with rows. */
  private static final class FailAfterCheckpoint
      implements MapFunction<RowData, Long>, CheckpointListener {
    private int rows;
    private int checkpoints;

    @Override
    public Long map(RowData row) {
      rows++;
      if (FAILED.get() < FAILURES) {
        LockSupport.parkNanos(500_000);
        if (checkpoints >= 2) {
          FAILED.incrementAndGet();
          throw new IllegalStateException("Failing on purpose");
        }
      }
      return row.getLong(0);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
      checkpoints += rows > 300 ? 1 : 0;
    }
  }
}

package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Events;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Variation;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import java.io.IOException;
import org.apache.flink.api.common.RuntimeExecutionMode;

/**
 * Scans of local tables. A reference is left out where it has nothing new to show, or can't run.
 */
final class LocalScans {
  static final long ROWS_PER_SMALL_FILE = 2_000;

  private LocalScans() {}

  static Contest allColumns(Bench bench, long rows) throws IOException {
    return new ScanContest(bench, bench.table(new Lineitem(rows, 2)))
        .incumbent(6)
        .flinkParquet(Goal.atLeast(2))
        .floor()
        .duckDb()
        .build();
  }

  /** In streaming mode the planner leaves object reuse off, so Flink copies each row. */
  static Contest streaming(Bench bench, long rows) throws IOException {
    BenchTable table = bench.table(new Lineitem(rows, 2));
    return new ScanContest(
            bench,
            table,
            RuntimeExecutionMode.STREAMING,
            new ScanContest.Selection("", table.checksum()))
        .incumbent(3)
        .flinkParquet(null)
        .floor()
        .build();
  }

  static Contest filtered(Bench bench, long rows) throws IOException {
    Lineitem dataset = new Lineitem(rows, 2);
    Checksum matching = bench.cache().checksumWhere(dataset, "q6", Lineitem::matchesQ6);
    return new ScanContest(
            bench,
            bench.table(dataset),
            RuntimeExecutionMode.BATCH,
            new ScanContest.Selection(" WHERE " + Lineitem.Q6, matching))
        .incumbent(8)
        .flinkParquet(null)
        .duckDb()
        .build();
  }

  /** An event has about twice the values of a line item. */
  static Contest nested(Bench bench, long rows) throws IOException {
    return new ScanContest(bench, bench.table(new Events(rows / 2, 2)))
        .incumbent(3)
        .flinkParquet(null)
        .floor()
        .duckDb()
        .build();
  }

  static Contest smallFiles(Bench bench, long rows) throws IOException {
    return new ScanContest(bench, bench.table(inSmallFiles(rows)))
        .incumbent(6)
        .flinkParquet(null)
        .duckDb()
        .build();
  }

  static Contest deletionVectors(Bench bench, long rows) throws IOException {
    return new ScanContest(
            bench, bench.table(Variation.withDeletionVectors(new Lineitem(rows, 2), 5)))
        .incumbent(5)
        .build();
  }

  /** Returns line items in files of the size that frequent checkpoints leave. */
  static Lineitem inSmallFiles(long rows) {
    return new Lineitem(rows, Math.toIntExact(rows / ROWS_PER_SMALL_FILE));
  }
}

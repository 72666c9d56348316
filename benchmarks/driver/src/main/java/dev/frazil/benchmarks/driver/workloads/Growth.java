package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Variation;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.function.Supplier;

/** How Frazil's cost grows with the table, and falls with the parallelism. */
final class Growth {
  private static final int FACTOR = 10;
  private static final int ROW_GROUPS = 8;
  private static final int BYTES_PER_STORED_ROW = 25;

  private Growth() {}

  static Contest moreRows(Bench bench, long rows) throws IOException {
    return tenfold(bench, new Lineitem(rows, 2));
  }

  static Contest moreFiles(Bench bench, long rows) throws IOException {
    return tenfold(bench, LocalScans.inSmallFiles(rows / 3));
  }

  static Contest oneFile(Bench bench, long rows) throws IOException {
    BenchTable table =
        bench.table(
            Variation.withRowGroups(
                new Lineitem(rows, 1), rows * BYTES_PER_STORED_ROW / ROW_GROUPS));
    FlinkSide side = bench.scanner(Connector.FRAZIL, table.table().schema());
    return Contest.between(
        table.describe(),
        new Contender("parallelism 2", side, () -> scanByAll(side, table, 2)),
        new Contender("parallelism 1", side, () -> scanByAll(side, table, 1)));
  }

  private static Contest tenfold(Bench bench, Dataset dataset) throws IOException {
    BenchTable small = bench.table(dataset);
    BenchTable large = bench.cache().repeated(dataset, FACTOR);
    FlinkSide side = bench.scanner(Connector.FRAZIL, dataset.schema());
    // A first job leaves the planner's caches in the heap.
    side.scan(small.name(), small.checksum());
    return Contest.of(small.describe(), withPeakHeap("once", side, small))
        .beside(withPeakHeap("ten times", side, large), Goal.atMost(FACTOR + 1));
  }

  private static Contender withPeakHeap(String name, FlinkSide side, BenchTable table) {
    Supplier<Reply> scan = () -> side.scan(table.name(), table.checksum());
    side.worker().watchHeapNext();
    return new Contender(name, side, () -> Sample.of(scan.get(), table.checksum().rows()))
        .with("MB of live heap at most", Math.rint(scan.get().peakHeapBytes() / 1e6));
  }

  private static Sample scanByAll(FlinkSide side, BenchTable table, int parallelism) {
    side.setParallelism(parallelism);
    Reply reply = side.scan(table.name(), table.checksum());
    side.setParallelism(FlinkWorker.PARALLELISM);
    long rows = table.checksum().rows();
    long least = reply.outcome().parts().stream().mapToLong(Checksum::rows).min().orElseThrow();
    return Sample.of(reply, rows)
        .with("% of the rows in the subtask with fewest", Math.rint(100.0 * least / rows));
  }
}

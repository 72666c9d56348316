package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.arrow.ArrowWorker;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Checks;
import dev.frazil.benchmarks.driver.workers.Side;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import org.apache.iceberg.TableUtil;

/** An Arrow scan from plain Java, with two decode threads and with one. */
final class ArrowThreads implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable table = bench.table(new Lineitem(rows, 2));
    Worker worker = bench.worker("Arrow", ArrowWorker.class, System.getProperty("java.class.path"));
    ArrowSide side = new ArrowSide(worker, table);
    side.checkValues(1);
    side.checkValues(2);
    Runnable both =
        () -> {
          side.scan(2);
          side.scan(1);
        };
    return Contest.between(
        table.describe(),
        new Contender("two threads", side, () -> side.scan(2), both),
        new Contender("one thread", side, () -> side.scan(1), both));
  }

  /** Timed scans only count rows: a busy consumer would keep a second core at work by itself. */
  private record ArrowSide(Worker worker, BenchTable table) implements Side {
    @Override
    public Reply emptyJob() {
      return worker.run(ArrowWorker.NOTHING);
    }

    void checkValues(int threads) {
      run(threads, true, table.checksum());
    }

    Sample scan(int threads) {
      return Sample.of(run(threads, false, new Checksum(table.checksum().rows(), 0)));
    }

    private Reply run(int threads, boolean hash, Checksum expected) {
      String metadataFile = TableUtil.metadataFileLocation(table.table());
      Reply reply = worker.run(ArrowWorker.scan(metadataFile, threads, hash));
      Checks.sameRows("the scan on " + threads + " threads", expected, reply.outcome().checksum());
      return reply;
    }
  }
}

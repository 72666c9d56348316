package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Each connector scans the table that it has upserted itself, with no compaction. */
final class UpsertScan implements Workload {
  private static final int CHECKPOINTS = 100;
  private static final int WARM_UP_CHECKPOINTS = 5;
  private static final int KEYS_PER_CHANGE = 1_000;

  @Override
  public long defaultRows() {
    return UpsertIngest.KEYS / 10;
  }

  @Override
  public Contest prepare(Bench bench, long keys) throws IOException {
    Warehouse output = bench.newWarehouse("upserted", Map.of());
    Contest contest =
        Contest.of(
            String.format(
                Locale.ROOT,
                "%,d keys after %d checkpoints of %,d random updates",
                keys,
                CHECKPOINTS,
                keys / KEYS_PER_CHANGE),
            scans(bench, Connector.FRAZIL, output, keys));
    return bench.setup().incumbent()
        ? contest.beside(scans(bench, Connector.INCUMBENT, output, keys), Goal.atLeast(10))
        : contest;
  }

  private static Contender scans(Bench bench, Connector connector, Warehouse output, long keys)
      throws IOException {
    Upserter writer = new Upserter(bench, connector, output);
    BenchTable small = upserted(writer, keys / 10, WARM_UP_CHECKPOINTS);
    BenchTable table = upserted(writer, keys, CHECKPOINTS);
    writer.worker().close();
    FlinkSide reader = bench.flink(connector, Upserter.SCHEMA);
    reader.createCatalog(output.name(), output.properties());
    return new Contender(
        connector.label(),
        reader,
        () -> Sample.of(reader.scan(table.name(), table.checksum())),
        () -> reader.scan(small.name(), small.checksum()));
  }

  private static BenchTable upserted(Upserter writer, long keys, int checkpoints) {
    Upserter.Keyed table = writer.create(keys);
    long changes = keys / KEYS_PER_CHANGE;
    writer.insertAll(table);
    writer.send(table, checkpoints * changes, changes);
    writer.stop();
    return table.expected();
  }
}

package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.SnapshotSummary;

/** The same few updates, from their first row to their commit, on a table and on a tenth of it. */
final class UpsertCheckpoint implements Workload {
  private static final int CHANGES = 10_000;
  private static final long WARM_UP_KEYS = 1_000_000;

  @Override
  public long defaultRows() {
    return UpsertIngest.KEYS;
  }

  @Override
  public int roundsFactor() {
    return 3;
  }

  @Override
  public Contest prepare(Bench bench, long keys) throws IOException {
    Warehouse output = bench.newWarehouse("upserted", Map.of());
    return Contest.of(
            String.format(Locale.ROOT, "%,d random updates of %,d keys", CHANGES, keys),
            checkpoints("Frazil", new Upserter(bench, Connector.FRAZIL, output), keys))
        .above(
            checkpoints(
                "a tenth of the keys", new Upserter(bench, Connector.FRAZIL, output), keys / 10),
            Goal.atMost(3));
  }

  private static Contender checkpoints(String name, Upserter side, long keys) {
    Upserter.Keyed table = side.create(keys);
    side.insertAll(table);
    // The warm-up's commits would give the two timed tables histories of unequal length.
    Upserter.Keyed spare = side.create(Math.min(keys, WARM_UP_KEYS));
    side.insertAll(spare);
    return new Contender(
        name,
        side,
        () -> {
          Sample sample = Sample.of(side.send(table, CHANGES, CHANGES));
          long live =
              table.total(SnapshotSummary.TOTAL_RECORDS_PROP)
                  - table.total(SnapshotSummary.TOTAL_POS_DELETES_PROP);
          if (live != table.events.keys()) {
            throw new IllegalStateException(
                "%s has %d rows for %d keys".formatted(name, live, table.events.keys()));
          }
          return sample.with(
              "vectors written", (double) table.total(SnapshotSummary.ADDED_DVS_PROP));
        },
        () -> side.send(spare, CHANGES, CHANGES));
  }
}

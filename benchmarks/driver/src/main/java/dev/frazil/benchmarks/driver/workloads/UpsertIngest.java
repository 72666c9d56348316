package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.Side;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** New keys, then updates of a tenth of them, then a start that has to rebuild the key index. */
final class UpsertIngest implements Workload {
  static final long KEYS = 20_000_000;
  private static final Goal RATE = Goal.atLeast(0.7);

  @Override
  public long defaultRows() {
    return KEYS;
  }

  @Override
  public Contest prepare(Bench bench, long keys) throws IOException {
    Warehouse output = bench.newWarehouse("upserted", Map.of());
    Ingest frazil = new Ingest(new Upserter(bench, Connector.FRAZIL, output), keys);
    Contender rebuild = frazil.rebuild();
    List<Contender> contenders = new ArrayList<>(List.of(frazil.inserts, frazil.updates, rebuild));
    List<Contest.Ratio> ratios = new ArrayList<>();
    if (bench.setup().incumbent()) {
      Ingest incumbent = new Ingest(new Upserter(bench, Connector.INCUMBENT, output), keys);
      contenders.addAll(List.of(incumbent.inserts, incumbent.updates));
      ratios.add(new Contest.Ratio(incumbent.inserts, frazil.inserts, RATE));
      ratios.add(new Contest.Ratio(incumbent.updates, frazil.updates, RATE));
    }
    ratios.add(new Contest.Ratio(rebuild, frazil.inserts, Goal.atMost(0.1)));
    return new Contest(
        String.format(Locale.ROOT, "%,d random keys, %,d updates, 1 GB of heap", keys, keys / 10),
        contenders,
        ratios);
  }

  /** One connector's turns, which follow each other on the table that it wrote last. */
  private static final class Ingest {
    final Contender inserts;
    final Contender updates;
    private final Upserter side;
    private final long keys;
    private Upserter.Keyed table;
    private boolean checked;

    Ingest(Upserter side, long keys) {
      String name = side.worker().name();
      this.side = side;
      this.keys = keys;
      this.table = side.create(keys);
      this.inserts = new Contender(name, side, this::insert, this::warmUp);
      this.updates = new Contender(name + ", updates", side, this::update);
    }

    private void warmUp() {
      Upserter.Keyed small = side.create(keys / 40);
      side.insertAll(small);
      side.send(small, keys / 160, Upserter.BULK_CHECKPOINT);
      side.start(small);
      side.send(small, keys / 160, Upserter.BULK_CHECKPOINT);
    }

    private Sample insert() {
      table = side.create(keys);
      return rate(side.insertAll(table), keys);
    }

    private Sample update() {
      return rate(side.send(table, keys / 10, Upserter.BULK_CHECKPOINT), keys / 10);
    }

    private static Sample rate(Reply reply, long rows) {
      return Sample.of(reply).with("rows a second", rows / reply.wallSeconds());
    }

    /** A writer builds its index before its task counts as running. */
    Contender rebuild() {
      Upserter.Keyed empty = side.create(keys);
      Side starts =
          new Side() {
            @Override
            public Worker worker() {
              return side.worker();
            }

            @Override
            public Reply emptyJob() {
              return side.start(empty);
            }

            @Override
            public boolean compilesAsItRuns() {
              return false;
            }
          };
      return new Contender("Frazil, index rebuilt", starts, this::restart, () -> {});
    }

    /** The updates that follow would leave old rows behind if the index lacked keys. */
    private Sample restart() {
      Sample start = Sample.of(side.start(table));
      if (!checked) {
        checked = true;
        side.send(table, keys / 200, Upserter.BULK_CHECKPOINT);
        side.check(table);
      }
      return start;
    }
  }
}

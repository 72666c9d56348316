package dev.frazil.benchmarks.driver.workloads;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.workers.Checks;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.driver.workers.Side;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.flink.UpsertEvents;
import dev.frazil.benchmarks.flink.UpsertWorker;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A worker with a heap of 1 GB that upserts uniformly random keys into local format 3 tables. */
final class Upserter implements Side {
  static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              optional(2, "version", Types.LongType.get()),
              optional(3, "amount", Types.LongType.get()),
              optional(4, "note", Types.StringType.get())),
          Set.of(1));
  static final int BULK_CHECKPOINT = 1_000_000;
  private static final Map<String, String> PROPERTIES =
      Map.of(
          TableProperties.FORMAT_VERSION,
          "3",
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          Integer.toString(128 << 20));

  private final FlinkSide flink;
  private final Warehouse output;
  private @Nullable Keyed running;

  /** A table, and how far its events have been sent. */
  static final class Keyed {
    final Table table;
    final UpsertEvents events;
    long sent;
    private long commits;

    private Keyed(Table table, UpsertEvents events) {
      this.table = table;
      this.events = events;
    }

    BenchTable expected() {
      return new BenchTable(table, events.checksumAfter(sent));
    }

    /** The worker has seen the last metadata file, which the catalog names a moment later. */
    private void awaitCommits() {
      long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
      for (table.refresh(); lastSequenceNumber() < commits; table.refresh()) {
        if (System.nanoTime() > deadline) {
          throw new IllegalStateException(table.name() + " has not had " + commits + " commits");
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }

    private long lastSequenceNumber() {
      return table.currentSnapshot() == null ? 0 : table.currentSnapshot().sequenceNumber();
    }

    long total(String key) {
      table.refresh();
      return Long.parseLong(table.currentSnapshot().summary().getOrDefault(key, "0"));
    }
  }

  Upserter(Bench bench, Connector connector, Warehouse output) throws IOException {
    this.flink = new FlinkSide(bench.upserter(connector), SCHEMA);
    this.output = output;
    flink.createCatalog(output.name(), output.properties());
  }

  @Override
  public Worker worker() {
    return flink.worker();
  }

  /** The job is running when the clock starts, so there is nothing to take off. */
  @Override
  public Reply emptyJob() {
    return worker().run(UpsertWorker.NOTHING);
  }

  Keyed create(long keys) {
    String name = "keyed_" + UUID.randomUUID().toString().replace("-", "");
    return new Keyed(
        output.create(name, SCHEMA, PartitionSpec.unpartitioned(), PROPERTIES),
        new UpsertEvents(Math.toIntExact(keys - keys % 2)));
  }

  /** Times the start of a new job with no state. */
  Reply start(Keyed keyed) {
    stop();
    running = keyed;
    return worker().run(UpsertWorker.START + " " + keyed.table.name());
  }

  Reply insertAll(Keyed keyed) {
    return send(keyed, keyed.events.keys(), BULK_CHECKPOINT);
  }

  /** Times the next events up to the commit of the last. */
  @SuppressWarnings("ReferenceEquality")
  Reply send(Keyed keyed, long count, long perCheckpoint) {
    if (running != keyed) {
      start(keyed);
    }
    Path metadata =
        new BenchTable(keyed.table, Checksum.EMPTY).dataFolder().resolveSibling("metadata");
    long from = keyed.sent;
    keyed.sent += count;
    Reply reply =
        worker()
            .run(
                "%s %s %s %s %s %s"
                    .formatted(
                        UpsertWorker.SEND,
                        keyed.events.keys(),
                        from,
                        keyed.sent,
                        perCheckpoint,
                        metadata));
    keyed.commits += (count + perCheckpoint - 1) / perCheckpoint;
    keyed.awaitCommits();
    if (keyed.total(SnapshotSummary.TOTAL_RECORDS_PROP) < keyed.events.keys()
        && keyed.sent >= keyed.events.keys()) {
      throw new IllegalStateException(worker().name() + " has not committed all keys");
    }
    return reply;
  }

  /** Ends the job, and has the connector read the table back. */
  void check(Keyed keyed) {
    stop();
    Checks.sameRows(
        worker().name() + "'s scan of " + keyed.table.name(),
        keyed.expected().checksum(),
        worker()
            .run("INSERT INTO checksum SELECT * FROM " + keyed.table.name())
            .outcome()
            .checksum());
  }

  void stop() {
    worker().run(UpsertWorker.STOP);
    running = null;
  }
}

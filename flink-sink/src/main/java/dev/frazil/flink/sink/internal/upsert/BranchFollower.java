package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import dev.frazil.flink.sink.internal.keys.KeyScan;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import dev.frazil.flink.sink.internal.table.Branches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds a branch's rows to one writer's index. It only ever adds to a key's rows: the next change of
 * the key deletes them all, and to delete a dead row again does no harm. So it need not know which
 * of the writer's own changes have landed.
 */
final class BranchFollower {
  private static final Logger LOG = LoggerFactory.getLogger(BranchFollower.class);
  private static final int MAX_ATTEMPTS = 3;

  private final KeyedPlan plan;
  private final WriterShare share;
  private final KeyIndex index;
  private final FileNumbers files;
  private final LocalDisk disk;
  private @Nullable Basis basis;
  private @Nullable String ownRun;

  BranchFollower(
      KeyedPlan plan, WriterShare share, KeyIndex index, FileNumbers files, LocalDisk disk) {
    this.disk = disk;
    this.plan = plan;
    this.share = share;
    this.index = index;
    this.files = files;
  }

  /** Brings the index up to the table as it is now, and returns what that is. */
  Basis catchUp(OpenTable open) throws IOException {
    TableOperations operations = ((HasTableOperations) open.table()).operations();
    for (int attempt = 1; ; attempt++) {
      TableMetadata table = operations.refresh();
      try (BulkLoad rows = new BulkLoad(index, disk)) {
        try {
          read(open, table, rows);
        } catch (IOException | UncheckedIOException | NotFoundException e) {
          if (attempt == MAX_ATTEMPTS || !Branches.expiredSince(table, operations)) {
            throw e;
          }
          LOG.info(
              "Snapshots of table {} expired while their keys were read", open.table().name(), e);
          basis = null;
          continue;
        }
        rows.finish();
      }
      basis = Basis.of(table, plan.branch());
      return basis;
    }
  }

  private void read(OpenTable open, TableMetadata table, BulkLoad rows) throws IOException {
    Optional<List<Snapshot>> history =
        basis == null ? Optional.empty() : basis.history(table, plan.branch());
    if (history.isPresent()) {
      readChanges(open, history.get(), rows);
    } else {
      readAll(open, Branches.head(table, plan.branch()), rows);
    }
  }

  private void readAll(OpenTable open, @Nullable Snapshot head, BulkLoad rows) throws IOException {
    files.forgetOthers();
    if (head == null) {
      return;
    }
    long snapshotId = head.snapshotId();
    Table table = open.table();
    LOG.info(
        "Writer {} reads all keys of table {}, snapshot {}",
        share.subtask(),
        table.name(),
        snapshotId);
    rows.expect(expectedRows(table, head));
    KeyScan scan = new KeyScan(table, plan.routing().fieldIds());
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshotId).planWith(open.planningPool()).planFiles()) {
      scan.read(tasks.iterator(), collector(scan, rows));
    }
  }

  /**
   * Returns 0 where the counts say little: partitions are uneven, and an equality delete may remove
   * any number of rows.
   */
  private long expectedRows(Table table, Snapshot head) {
    String equalityDeletes = Basis.summaryOf(head).get(SnapshotSummary.TOTAL_EQ_DELETES_PROP);
    if (plan.routing().byPartition() != null || !"0".equals(equalityDeletes)) {
      return 0;
    }
    long rows = 0;
    for (ManifestFile manifest : head.allManifests(table.io())) {
      long listed =
          Objects.requireNonNullElse(manifest.addedRowsCount(), 0L)
              + Objects.requireNonNullElse(manifest.existingRowsCount(), 0L);
      rows += manifest.content() == ManifestContent.DATA ? listed : -listed;
    }
    return (long) (Math.max(0, rows) * share.fraction());
  }

  /** The files of this run are in the index already, or hold only other writers' keys. */
  private void readChanges(OpenTable open, List<Snapshot> history, BulkLoad rows)
      throws IOException {
    Map<String, DataFile> added = new LinkedHashMap<>();
    for (Snapshot snapshot : history) {
      String run = Basis.summaryOf(snapshot).get(SummaryKeys.RUN_ID);
      if (run != null && run.equals(ownRun)) {
        continue;
      }
      SnapshotChanges changes =
          SnapshotChanges.builderFor(open.table())
              .snapshot(snapshot)
              .executeWith(open.planningPool())
              .build();
      List<DataFile> itsFiles = new ArrayList<>();
      changes.addedDataFiles().forEach(file -> itsFiles.add(file.copyWithoutStats()));
      // The pre-commit operator names the run, so a writer learns it from its own first commit.
      if (ownRun == null
          && run != null
          && itsFiles.stream().anyMatch(file -> files.isOwn(file.location()))) {
        ownRun = run;
        continue;
      }
      for (DataFile file : changes.removedDataFiles()) {
        added.remove(file.location());
        files.forget(file.location());
      }
      itsFiles.forEach(file -> added.put(file.location(), file));
    }
    KeyScan scan = new KeyScan(open.table(), plan.routing().fieldIds());
    scan.readWhole(added.values(), collector(scan, rows));
  }

  private KeyScan.Visitor collector(KeyScan scan, BulkLoad rows) {
    KeyRouting.Router router = plan.routing().router(scan.columns());
    int[] codes = new int[KeyScan.BATCH_ROWS];
    int[] owned = new int[KeyScan.BATCH_ROWS];
    return (file, batch, keys) -> {
      int[] selection = batch.selection();
      router.route(batch, keys, codes);
      int count = 0;
      for (int key = 0; key < keys.count(); key++) {
        // With no branch, which the processor would guess wrong half of the time.
        owned[count] = key;
        count += share.count(codes[selection[key]]);
      }
      if (count > 0) {
        int number = files.numberOf(file.location());
        for (int next = 0; next < count; next++) {
          int key = owned[next];
          rows.add(keys, key, RowAddress.of(number, batch.position(selection[key])));
        }
      }
    };
  }
}

package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import dev.frazil.flink.sink.internal.keys.KeyScan;
import dev.frazil.flink.sink.internal.keys.Keys;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import dev.frazil.flink.sink.internal.table.Branches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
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
  private final Keys owned = new Keys();
  private @Nullable Basis basis;
  private @Nullable String ownRun;

  /** Stays set if the index itself fails, after which it may have lost rows. */
  private boolean isAdding;

  BranchFollower(KeyedPlan plan, WriterShare share, KeyIndex index, FileNumbers files) {
    this.plan = plan;
    this.share = share;
    this.index = index;
    this.files = files;
  }

  /** Returns about how many keys of the branch one writer gets. */
  static long expectedKeys(Table table, String branch, WriterShare share) {
    Snapshot head = Branches.head(((HasTableOperations) table).operations().current(), branch);
    Map<String, String> totals = head == null ? Map.of() : Basis.summaryOf(head);
    long rows = Long.parseLong(totals.getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"));
    for (String deletes :
        List.of(SnapshotSummary.TOTAL_POS_DELETES_PROP, SnapshotSummary.TOTAL_EQ_DELETES_PROP)) {
      rows -= Long.parseLong(totals.getOrDefault(deletes, "0"));
    }
    return Math.max(0, rows) / share.writers();
  }

  /** Brings the index up to the table as it is now, and returns what that is. */
  Basis catchUp(OpenTable open) throws IOException {
    TableOperations operations = ((HasTableOperations) open.table()).operations();
    for (int attempt = 1; ; attempt++) {
      TableMetadata table = operations.refresh();
      try {
        return catchUp(open, table);
      } catch (IOException | UncheckedIOException | NotFoundException e) {
        if (isAdding || attempt == MAX_ATTEMPTS || !Branches.expiredSince(table, operations)) {
          throw e;
        }
        LOG.info(
            "Snapshots of table {} expired while their keys were read", open.table().name(), e);
        basis = null;
      }
    }
  }

  private Basis catchUp(OpenTable open, TableMetadata table) throws IOException {
    Basis now = Basis.of(table, plan.branch());
    Optional<List<Snapshot>> history =
        basis == null ? Optional.empty() : basis.history(table, plan.branch());
    if (history.isPresent()) {
      readChanges(open, history.get());
    } else {
      readAll(open, now.snapshotId());
    }
    basis = now;
    return now;
  }

  private void readAll(OpenTable open, long snapshotId) throws IOException {
    files.forgetOthers();
    if (snapshotId == Branches.NO_SNAPSHOT) {
      return;
    }
    Table table = open.table();
    LOG.info(
        "Writer {} reads all keys of table {}, snapshot {}",
        share.subtask(),
        table.name(),
        snapshotId);
    KeyScan scan = new KeyScan(table, plan.routing().fieldIds());
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshotId).planWith(open.planningPool()).planFiles()) {
      scan.read(tasks.iterator(), indexer(scan));
    }
  }

  /** The files of this run are in the index already, or hold only other writers' keys. */
  private void readChanges(OpenTable open, List<Snapshot> history) throws IOException {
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
    scan.readWhole(added.values(), indexer(scan));
  }

  private KeyScan.Visitor indexer(KeyScan scan) {
    KeyRouting.Router router = plan.routing().router(scan.columns());
    int[] codes = new int[KeyScan.BATCH_ROWS];
    int[] ownedRows = new int[KeyScan.BATCH_ROWS];
    return (file, batch, keys) -> {
      if (share.writers() == 1) {
        add(file, batch, keys, batch.selection());
        return;
      }
      router.route(batch, keys, codes);
      owned.clear();
      for (int key = 0; key < keys.count(); key++) {
        int row = batch.selection()[key];
        if (share.owns(codes[row])) {
          ownedRows[owned.count()] = row;
          owned.add(keys, key);
        }
      }
      add(file, batch, owned, ownedRows);
    };
  }

  private void add(DataFile file, Batch batch, Keys keys, int[] rows) throws IOException {
    if (keys.count() > 0) {
      int number = files.numberOf(file.location());
      isAdding = true;
      index.prepare(keys);
      for (int key = 0; key < keys.count(); key++) {
        index.add(keys, key, RowAddress.of(number, batch.position(rows[key])));
      }
      isAdding = false;
    }
  }
}

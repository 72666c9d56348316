package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * The scans of the table that a DELETE or an UPDATE changes: first its own, then those of its
 * subqueries. They all read one snapshot, against which the commit is checked.
 */
public final class StatementScans implements RowLevelModificationScanContext {
  /**
   * Flink shows a DELETE's hints to its scan only, and asks the sink about whole files with no
   * context. Without this, a delete that is meant for a branch would go to main.
   */
  private static final ThreadLocal<WeakReference<StatementScans>> LATEST = new ThreadLocal<>();

  private final PlannedTable target;
  private final SnapshotChoice snapshots;
  private final @Nullable Snapshot snapshot;
  private final List<Runnable> pins = new ArrayList<>();
  private final Set<Column> firstColumns = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean pinned;

  private StatementScans(PlannedTable target) {
    this.target = target;
    this.snapshots = SnapshotChoice.of(target.options());
    this.snapshot = target.table().snapshot(branch());
  }

  /**
   * Adds a scan to the statement. Flink goes on calling this for the Table API's later queries on
   * the same thread, so nothing happens to a scan until a sink asks.
   *
   * @param repoint gets the scan's table again, fixed to the statement's snapshot
   */
  public static RowLevelModificationScanContext join(
      @Nullable RowLevelModificationScanContext previous,
      PlannedTable scan,
      Consumer<PlannedTable> repoint) {
    RowLevelModificationScanContext context = previous;
    if (context == null) {
      StatementScans first = new StatementScans(scan);
      LATEST.set(new WeakReference<>(first));
      context = first;
    }
    if (context instanceof StatementScans scans && !scans.pinned && scans.readsLikeTarget(scan)) {
      scans.firstColumns.add(scan.declared().getColumns().get(0));
      scans.pins.add(() -> repoint.accept(scans.atSnapshot(scan)));
    }
    return context;
  }

  /**
   * Pins a scan that the optimizer makes anew to merge two of the statement's. It tells that scan
   * nothing of the statement, but hands it the very column objects of one of the two.
   */
  public static PlannedTable repin(PlannedTable scan) {
    return latest()
        .filter(
            scans ->
                scans.pinned && scans.firstColumns.contains(scan.declared().getColumns().get(0)))
        .map(scans -> scans.atSnapshot(scan))
        .orElse(scan);
  }

  private static Optional<StatementScans> latest() {
    return Optional.ofNullable(LATEST.get()).map(WeakReference::get);
  }

  /** Says that planning is over. */
  static void forgetLatest() {
    LATEST.remove();
  }

  /** Returns the scans of the statement that this thread has begun to plan for a table. */
  static Optional<StatementScans> latestOf(PlannedTable table) {
    return latest().filter(scans -> !scans.pinned && scans.target.name().equals(table.name()));
  }

  private boolean readsLikeTarget(PlannedTable scan) {
    return scan.name().equals(target.name()) && SnapshotChoice.of(scan.options()).equals(snapshots);
  }

  private PlannedTable atSnapshot(PlannedTable scan) {
    Map<String, String> given = new HashMap<>(scan.given());
    if (snapshot != null) {
      given.put(ReadOptions.SNAPSHOT_ID.key(), Long.toString(snapshot.snapshotId()));
    }
    return new PlannedTable(
        scan.name(), scan.loader(), scan.table(), scan.declared(), given, scan.flinkConfig());
  }

  /** Fixes the scans to the snapshot, or refuses if the target is not all of a branch. */
  void pin() {
    if (!snapshots.equals(new SnapshotChoice.Whole(new SnapshotName.Ref(branch())))
        || target.options().get(ReadOptions.LIMIT) >= 0) {
      throw new ValidationException(
          "DELETE and UPDATE change the present rows of table %s, and read all of them. Remove the options that choose snapshots, stream or limit; 'branch' may stay."
              .formatted(target.name()));
    }
    checkIsBranch(target, branch());
    if (!pinned) {
      pinned = true;
      pins.forEach(Runnable::run);
    }
  }

  static void checkIsBranch(PlannedTable table, String name) {
    SnapshotRef ref = table.table().refs().get(name);
    if (ref == null ? !name.equals(SnapshotRef.MAIN_BRANCH) : ref.isTag()) {
      throw new ValidationException(
          "Cannot change rows of table %s, since it has no branch '%s'."
              .formatted(table.name(), name));
    }
  }

  /** Returns the table with the statement's hints. */
  PlannedTable target() {
    return target;
  }

  String branch() {
    return target.options().find(ReadOptions.BRANCH).orElse(SnapshotRef.MAIN_BRANCH);
  }

  /** Returns null if the table has never had rows. */
  @Nullable Snapshot snapshot() {
    return snapshot;
  }
}

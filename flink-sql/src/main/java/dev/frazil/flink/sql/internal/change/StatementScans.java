package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * The scans of a DELETE or an UPDATE. Its own, and those of the same table and branch in its
 * subqueries, read one snapshot, against which the commit is checked.
 */
public final class StatementScans {
  /**
   * Flink's own context will not do. It is dropped when a subquery names a view, and the sink gets
   * none when it is asked about whole files, though only the scan has seen a branch's hint.
   */
  private static final ThreadLocal<WeakReference<StatementScans>> LATEST = new ThreadLocal<>();

  private final List<Scan> scans = new ArrayList<>();
  private @Nullable PlannedTable target;
  private @Nullable Snapshot snapshot;
  private boolean pinned;

  private record Scan(PlannedTable table, Consumer<PlannedTable> repoint) {}

  private StatementScans() {}

  /**
   * Adds a new scan to the DELETE or UPDATE that is being planned, if one is. The scans of a
   * statement that failed before its sink was asked stay among the next one's, which does no harm.
   *
   * @param repoint gets the scan's table again, fixed to the statement's snapshot
   * @return the statement, which lives only while a scan holds it
   */
  public static @Nullable StatementScans join(PlannedTable scan, Consumer<PlannedTable> repoint) {
    if (!PlannerStack.isChangingRows()) {
      return null;
    }
    StatementScans statement =
        latest().filter(scans -> !scans.pinned).orElseGet(StatementScans::new);
    LATEST.set(new WeakReference<>(statement));
    // It need not be the first: Flink converts the subqueries of a SET clause before it.
    if (PlannerStack.wantsTableToChange()) {
      statement.target = scan;
      statement.snapshot = scan.table().snapshot(statement.branch());
    }
    statement.scans.add(new Scan(scan, repoint));
    return statement;
  }

  /**
   * Pins a scan that the optimizer makes anew to merge two of the statement's, and tells nothing of
   * the statement. Any other scan that is made after the pinning belongs to a later statement.
   */
  public static PlannedTable repin(PlannedTable scan) {
    StatementScans scans = latest().orElse(null);
    if (scans == null || !scans.pinned) {
      return scan;
    }
    if (!PlannerStack.isMergingScans()) {
      LATEST.remove();
      return scan;
    }
    return scans.readsLikeTarget(scan) ? scans.atSnapshot(scan) : scan;
  }

  private static Optional<StatementScans> latest() {
    return Optional.ofNullable(LATEST.get()).map(WeakReference::get);
  }

  /** Returns the scans of the statement that this thread has begun to plan for a table. */
  static Optional<StatementScans> latestOf(PlannedTable table) {
    return latest().filter(scans -> scans.changes(table));
  }

  private boolean changes(PlannedTable table) {
    return target != null && target.name().equals(table.name());
  }

  private boolean readsLikeTarget(PlannedTable scan) {
    return changes(scan) && readsBranch(scan);
  }

  private boolean readsBranch(PlannedTable scan) {
    return SnapshotChoice.of(scan.options())
        .equals(new SnapshotChoice.Whole(new SnapshotName.Ref(branch())));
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
    if (!readsBranch(target()) || target().options().get(ReadOptions.LIMIT) >= 0) {
      throw new ValidationException(
          "DELETE and UPDATE change the present rows of table %s, and read all of them. Remove the options that choose snapshots, stream or limit; 'branch' may stay."
              .formatted(target().name()));
    }
    checkIsBranch(target(), branch());
    if (!pinned) {
      pinned = true;
      for (Scan scan : scans) {
        if (readsLikeTarget(scan.table())) {
          scan.repoint().accept(atSnapshot(scan.table()));
        }
      }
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
    return Objects.requireNonNull(target);
  }

  String branch() {
    return target().options().find(ReadOptions.BRANCH).orElse(SnapshotRef.MAIN_BRANCH);
  }

  /** Returns null if the table has never had rows. */
  @Nullable Snapshot snapshot() {
    return snapshot;
  }
}

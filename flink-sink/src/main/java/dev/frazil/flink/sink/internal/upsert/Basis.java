package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.table.Branches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The state of a branch that an index reflects.
 *
 * @param sequenceNumber the last one that the table had given out, on any branch
 */
record Basis(long snapshotId, long sequenceNumber) {
  /** In the summary of each keyed commit: its branch. */
  static final String BRANCH_KEY = "frazil.upsert.branch";

  /** In the summary of a commit that did not do what its run's writers believe it did. */
  static final String UNTRACKED_KEY = "frazil.upsert.untracked";

  static Basis of(TableMetadata table, String branch) {
    return new Basis(Branches.idOf(Branches.head(table, branch)), table.lastSequenceNumber());
  }

  /**
   * Returns the branch's snapshots since, oldest first, or nothing if they do not tell all that has
   * happened. An index forgets a row when it hands on its delete, so a rollback of a keyed commit
   * makes it wrong even if its own snapshot stays. Sequence numbers have no gaps, which shows such
   * a commit even after it has expired.
   */
  Optional<List<Snapshot>> history(TableMetadata table, String branch) {
    Map<Long, Snapshot> ancestors = new LinkedHashMap<>();
    for (long id = Branches.idOf(Branches.head(table, branch)); id != snapshotId; ) {
      Snapshot snapshot = table.snapshot(id);
      if (snapshot == null) {
        return Optional.empty();
      }
      ancestors.put(id, snapshot);
      id = Objects.requireNonNullElse(snapshot.parentId(), Branches.NO_SNAPSHOT);
    }
    long unaccounted = table.lastSequenceNumber() - sequenceNumber;
    // A catalog may load the snapshots that no reference points at only on demand.
    if (unaccounted > 0) {
      for (Snapshot snapshot : table.snapshots()) {
        if (snapshot.sequenceNumber() > sequenceNumber) {
          Map<String, String> summary = summaryOf(snapshot);
          if (branch.equals(summary.get(BRANCH_KEY))
              && (!ancestors.containsKey(snapshot.snapshotId())
                  || summary.containsKey(UNTRACKED_KEY))) {
            return Optional.empty();
          }
          unaccounted--;
        }
      }
    }
    List<Snapshot> history = new ArrayList<>(ancestors.values());
    Collections.reverse(history);
    return unaccounted == 0 ? Optional.of(history) : Optional.empty();
  }

  static Map<String, String> summaryOf(Snapshot snapshot) {
    return Objects.requireNonNullElse(snapshot.summary(), Map.of());
  }
}

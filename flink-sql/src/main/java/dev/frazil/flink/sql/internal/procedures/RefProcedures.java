package dev.frazil.flink.sql.internal.procedures;

import java.util.List;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The procedures on branches and tags. */
public final class RefProcedures {
  private static final String BRANCH_RESULT = "ROW<branch STRING, snapshot_id BIGINT>";
  private static final String TAG_RESULT = "ROW<tag STRING, snapshot_id BIGINT>";

  private RefProcedures() {}

  /** {@code create_branch}. A branch of an empty table starts with an empty snapshot. */
  public record CreateBranch(Call named) implements Procedure {
    @DataTypeHint(BRANCH_RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "branch") String branch,
        @ArgumentHint(name = "snapshot_id", isOptional = true) @Nullable Long snapshotId,
        @ArgumentHint(name = "max_ref_age", isOptional = true) @Nullable String maxRefAge,
        @ArgumentHint(name = "min_snapshots_to_keep", isOptional = true)
            @Nullable Integer minSnapshots,
        @ArgumentHint(name = "max_snapshot_age", isOptional = true)
            @Nullable String maxSnapshotAge) {
      return named.on(
          context,
          table,
          target -> {
            String name = refName("branch", branch);
            ManageSnapshots change = target.table().manageSnapshots();
            if (snapshotId == null) {
              change.createBranch(name);
            } else {
              change.createBranch(name, snapshotId);
            }
            if (minSnapshots != null) {
              change.setMinSnapshotsToKeep(name, minSnapshots);
            }
            if (maxSnapshotAge != null) {
              change.setMaxSnapshotAgeMs(
                  name, Arguments.duration("max_snapshot_age", maxSnapshotAge).toMillis());
            }
            return create(target.table(), change, name, maxRefAge);
          });
    }
  }

  /** {@code create_tag}. */
  public record CreateTag(Call named) implements Procedure {
    @DataTypeHint(TAG_RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "tag") String tag,
        @ArgumentHint(name = "snapshot_id", isOptional = true) @Nullable Long snapshotId,
        @ArgumentHint(name = "max_ref_age", isOptional = true) @Nullable String maxRefAge) {
      return named.on(
          context,
          table,
          target -> {
            String name = refName("tag", tag);
            Long id =
                snapshotId != null
                    ? snapshotId
                    : snapshotId(target.table(), SnapshotRef.MAIN_BRANCH);
            if (id == null) {
              throw new IllegalArgumentException(
                  "it has no current snapshot to tag. Give a snapshot_id.");
            }
            return create(
                target.table(),
                target.table().manageSnapshots().createTag(name, id),
                name,
                maxRefAge);
          });
    }
  }

  /** {@code drop_branch}. */
  public record DropBranch(Call named) implements Procedure {
    @DataTypeHint(BRANCH_RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "branch") String branch) {
      return named.on(
          context,
          table,
          target -> {
            Long last = snapshotId(target.table(), refName("branch", branch));
            target.table().manageSnapshots().removeBranch(branch).commit();
            return List.of(Row.of(branch, last));
          });
    }
  }

  /** {@code drop_tag}. */
  public record DropTag(Call named) implements Procedure {
    @DataTypeHint(TAG_RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "tag") String tag) {
      return named.on(
          context,
          table,
          target -> {
            Long last = snapshotId(target.table(), refName("tag", tag));
            target.table().manageSnapshots().removeTag(tag).commit();
            return List.of(Row.of(tag, last));
          });
    }
  }

  /** {@code fast_forward}. */
  public record FastForward(Call named) implements Procedure {
    @DataTypeHint("ROW<branch_updated STRING, previous_ref BIGINT, updated_ref BIGINT>")
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "branch") String branch,
        @ArgumentHint(name = "to") String to) {
      return named.on(
          context,
          table,
          target -> {
            Long previous = snapshotId(target.table(), refName("branch", branch));
            target.table().manageSnapshots().fastForwardBranch(branch, refName("to", to)).commit();
            return List.of(Row.of(branch, previous, snapshotId(target.table(), branch)));
          });
    }
  }

  static @Nullable Long snapshotId(Table table, String ref) {
    Snapshot snapshot = table.snapshot(ref);
    return snapshot == null ? null : snapshot.snapshotId();
  }

  /** Hints strip spaces, so they could not name a ref that begins or ends with one. */
  private static String refName(String argument, @Nullable String given) {
    String name = Arguments.required(argument, given);
    if (name.isEmpty() || !name.equals(name.strip())) {
      throw new IllegalArgumentException(
          "the argument %s must be a name with no spaces around it, got '%s'."
              .formatted(argument, name));
    }
    return name;
  }

  private static List<Row> create(
      Table table, ManageSnapshots change, String name, @Nullable String maxRefAge) {
    if (maxRefAge != null) {
      change.setMaxRefAgeMs(name, Arguments.duration("max_ref_age", maxRefAge).toMillis());
    }
    change.commit();
    return List.of(Row.of(name, snapshotId(table, name)));
  }
}

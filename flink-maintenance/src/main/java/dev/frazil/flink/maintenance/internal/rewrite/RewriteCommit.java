package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.engine.internal.deletes.DeleteChange;
import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.flink.internal.tables.GuardedOperations;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.RewriteSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.iceberg.util.Tasks;
import org.roaringbitmap.RoaringBitmap;

/**
 * One snapshot of a compaction. It swaps the files, carries the deletes made since the plan over to
 * the new ones, and removes the delete files that apply to nothing any more.
 */
final class RewriteCommit {
  private final OpenTable open;
  private final Table table;
  private final String branch;
  private final int planningThreads;
  private final RewritePart.Group plan;
  private final Set<DataFile> replaced = DataFileSet.create();
  private final List<DataFile> written = new ArrayList<>();
  private final List<Move> moves = new ArrayList<>();
  private final PositionDeletes deletes;
  private boolean sent;

  /** Ends an attempt that more than appends have overtaken. Another may follow. */
  static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Overtaken() {
      super("Other commits kept changing the table's deletes meanwhile");
    }
  }

  /** With no parts, it only removes delete files. */
  RewriteCommit(
      OpenTable open,
      String branch,
      RewriteSettings settings,
      int planningThreads,
      RewritePart.Group plan,
      List<RewritePart.Outcome> parts) {
    this.open = open;
    this.table = open.table();
    this.branch = branch;
    this.planningThreads = planningThreads;
    this.plan = plan;
    this.deletes =
        new PositionDeletes(
            table, Map.of(), settings.scanEngine(), settings.writeEngine(), open.planningPool());
    for (RewritePart.Outcome part : parts) {
      replaced.addAll(part.replaced());
      written.addAll(part.written());
      moves.addAll(part.moves());
    }
  }

  Set<DataFile> replaced() {
    return replaced;
  }

  List<DataFile> written() {
    return written;
  }

  /**
   * Commits on the branch as it is now, and returns how many delete files that removed.
   *
   * @throws Overtaken or {@link CommitFailedException} if another attempt may succeed
   */
  int attempt() throws IOException {
    table.refresh();
    Snapshot head = headAfterPlan();
    DeleteSurvey survey = DeleteSurvey.of(open, head, replaced, plan.sequenceNumber());
    if (replaced.isEmpty() && survey.obsolete().isEmpty()) {
      return 0;
    }
    ValidationException.check(
        keepsSpec() || survey.laterEqualityDeletes().isEmpty(),
        "The commit found new deletes by equality, which would not reach the rows in their new partition spec. The next run takes them in.");
    List<FileRows> later = laterDeletes(head, survey);
    // Iceberg lets a rewrite add delete files only if it also removes one.
    ValidationException.check(
        later.isEmpty() || !survey.obsolete().isEmpty(),
        "The commit found a new position delete file that it shares with files that stay. The next run takes it in.");
    DeleteChange carried = deletes.write(null, later);
    sent = false;
    try {
      commit(head, survey.obsolete(), carried.added());
    } catch (RuntimeException e) {
      // A client that sent its request twice is refused though it has committed.
      if (!sent) {
        deletes.discard(carried);
      }
      throw e;
    }
    return survey.obsolete().size();
  }

  /** After a rollback, the new files would lack rows that are no longer deleted. */
  private Snapshot headAfterPlan() {
    Snapshot head = table.snapshot(branch);
    if (head != null) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot)) {
        if (snapshot.snapshotId() == plan.snapshotId()
            || Objects.equals(snapshot.parentId(), plan.snapshotId())) {
          return head;
        }
      }
    }
    throw new ValidationException(
        "Snapshot %s, which was compacted, is no longer in the history of branch %s.",
        plan.snapshotId(), branch);
  }

  /** Rows that the plan's snapshot had deleted were not copied, so they map to nothing. */
  private List<FileRows> laterDeletes(Snapshot head, DeleteSurvey survey) throws IOException {
    if (survey.deletedByPosition().isEmpty()) {
      return List.of();
    }
    Map<String, RoaringBitmap> deleted =
        deletes.read(
            head,
            survey.deletedByPosition().stream()
                .map(file -> FileRows.of(file, new RoaringBitmap()))
                .toList());
    return moves.stream()
        .map(move -> move.follow(deleted.getOrDefault(move.source(), new RoaringBitmap())))
        .filter(rows -> !rows.positions().isEmpty())
        .toList();
  }

  private boolean keepsSpec() {
    return Stream.concat(replaced.stream(), written.stream())
            .map(DataFile::specId)
            .distinct()
            .count()
        <= 1;
  }

  private void commit(Snapshot head, Set<DeleteFile> obsolete, List<DeleteFile> carried) {
    Set<String> unused = ConcurrentHashMap.newKeySet();
    RewriteFiles rewrite =
        GuardedOperations.over(table, base -> requireOnlyAppendsSince(head, base), this::send)
            .newRewrite()
            .validateFromSnapshot(head.snapshotId())
            .toBranch(branch)
            .scanManifestsWith(open.planningPool())
            .writeManifestsWith(open.planningPool(), planningThreads)
            .deleteWith(unused::add);
    // The old number lets later equality deletes apply to the rows that moved, but such a delete
    // reaches only files of its own partition spec.
    if (keepsSpec()) {
      rewrite.dataSequenceNumber(plan.sequenceNumber());
    }
    replaced.forEach(rewrite::deleteFile);
    written.forEach(rewrite::addFile);
    obsolete.forEach(rewrite::deleteFile);
    carried.forEach(rewrite::addFile);
    rewrite.commit();
    // Only after a success is it sure that the manifests of the other attempts are unused.
    Tasks.foreach(unused).suppressFailureWhenFinished().run(table.io()::deleteFile);
  }

  private void requireOnlyAppendsSince(Snapshot head, TableMetadata base) {
    SnapshotRef ref = base.ref(branch);
    Long id = ref == null ? null : ref.snapshotId();
    while (id == null || id != head.snapshotId()) {
      Snapshot later = id == null ? null : base.snapshot(id);
      if (later == null || !DataOperations.APPEND.equals(later.operation())) {
        throw new Overtaken();
      }
      id = later.parentId();
    }
  }

  /**
   * Iceberg drops a delete file that is older than all data files that stay, and forgets that the
   * new files are older still. That would bring deleted rows back.
   */
  private TableMetadata send(TableMetadata updated) {
    Snapshot compaction = updated.snapshot(updated.ref(branch).snapshotId());
    for (DeleteFile dropped :
        SnapshotChanges.builderFor(table).snapshot(compaction).build().removedDeleteFiles()) {
      ValidationException.check(
          written.isEmpty() || !DeleteSurvey.isLaterEquality(dropped, plan.sequenceNumber()),
          "The commit would drop the equality deletes in %s, which came after its plan. The next run takes them in.",
          dropped.location());
    }
    sent = true;
    return updated;
  }
}

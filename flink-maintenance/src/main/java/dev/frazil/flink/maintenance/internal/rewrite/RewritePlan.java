package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.RewriteSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.TableScanUtil;

/** Chooses the files that one run compacts. */
public final class RewritePlan {
  private static final int PACKING_LOOKBACK = 10;

  private RewritePlan() {}

  /** Returns the work for the branch as it is now, with the parts of each group side by side. */
  public static List<RewritePart> of(
      OpenTable open, String branch, RewriteSettings settings, RewriteGoal goal)
      throws IOException {
    Table table = new PlannedOnOwnThreads(open);
    Snapshot snapshot = table.snapshot(branch);
    if (snapshot == null) {
      return List.of();
    }
    BinPackRewriteFilePlanner planner =
        new Planner(table, settings.filter(), snapshot.snapshotId(), goal);
    planner.init(settings.plannerOptions());
    List<RewriteFileGroup> chosen = new ArrayList<>();
    long bytesLeft = settings.maxBytes();
    try (CloseableIterable<RewriteFileGroup> groups = planner.plan().groups()) {
      for (RewriteFileGroup group : groups) {
        if (group.inputFilesSizeInBytes() <= bytesLeft) {
          bytesLeft -= group.inputFilesSizeInBytes();
          chosen.add(group);
        }
      }
    }
    List<RewritePart> parts = new ArrayList<>();
    for (int index = 0; index < chosen.size(); index++) {
      RewriteFileGroup group = chosen.get(index);
      List<List<FileScanTask>> pieces = pieces(group);
      RewritePart.Group whole =
          new RewritePart.Group(
              snapshot.snapshotId(),
              snapshot.sequenceNumber(),
              index,
              chosen.size(),
              pieces.size());
      pieces.forEach(tasks -> parts.add(new RewritePart(whole, tasks, group.maxOutputFileSize())));
    }
    return parts;
  }

  /** Cuts a group into pieces of about one output file, which different subtasks can write. */
  private static List<List<FileScanTask>> pieces(RewriteFileGroup group) {
    if (group.expectedOutputFiles() <= 1) {
      return List.of(List.copyOf(group.fileScanTasks()));
    }
    return TableScanUtil.planTaskGroups(
            group.fileScanTasks(), group.inputSplitSize(), PACKING_LOOKBACK, 0)
        .stream()
        .<List<FileScanTask>>map(piece -> List.copyOf(piece.tasks()))
        .toList();
  }

  /** Iceberg's choice of files, widened or narrowed to those with equality deletes. */
  private static final class Planner extends BinPackRewriteFilePlanner {
    private final RewriteGoal goal;

    Planner(Table table, Expression filter, long snapshotId, RewriteGoal goal) {
      super(table, filter, snapshotId, true);
      this.goal = goal;
    }

    @Override
    protected Iterable<List<FileScanTask>> planFileGroups(Iterable<FileScanTask> tasks) {
      return super.planFileGroups(goal == RewriteGoal.FOLD ? those(tasks, this::folds) : tasks);
    }

    @Override
    protected Iterable<FileScanTask> filterFiles(Iterable<FileScanTask> tasks) {
      return those(
          tasks, task -> folds(task) || super.filterFiles(List.of(task)).iterator().hasNext());
    }

    @Override
    protected Iterable<List<FileScanTask>> filterFileGroups(List<List<FileScanTask>> groups) {
      return those(
          groups,
          group ->
              group.stream().anyMatch(this::folds)
                  || super.filterFileGroups(List.of(group)).iterator().hasNext());
    }

    private boolean folds(FileScanTask task) {
      return goal != RewriteGoal.PACK
          && task.deletes().stream()
              .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
    }

    private static <T> List<T> those(Iterable<T> items, Predicate<T> test) {
      return StreamSupport.stream(items.spliterator(), false).filter(test).toList();
    }
  }

  /** The bin-pack planner takes no pool, and Iceberg's static one would outlive the job. */
  private static final class PlannedOnOwnThreads extends BaseTable {
    private static final long serialVersionUID = 1L;

    private final transient OpenTable open;

    PlannedOnOwnThreads(OpenTable open) {
      super(((HasTableOperations) open.table()).operations(), open.table().name());
      this.open = open;
    }

    @Override
    public TableScan newScan() {
      return open.table().newScan().planWith(open.planningPool());
    }
  }
}

package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;

/** Deletes that change only metadata, and so need no job. */
public record WholeFileDelete(TableAccess access, String branch) {
  /**
   * Returns the DELETE of a snapshot's matching rows, if each file matches wholly or not at all.
   *
   * @param mayMatch holds for every row to delete
   * @param mayStay holds for every other row
   */
  public Optional<Runnable> plan(long snapshotId, Expression mayMatch, Expression mayStay) {
    try (OpenTable open = access.open()) {
      Table table = withLocalPlanning(open.table());
      ChangeRules rules = ChangeRules.of(ChangeRules.Statement.DELETE, table);
      Expression filter =
          new ScanFilters(mayMatch, table.schema(), true)
              .forFiles(SnapshotUtil.schemaFor(table, snapshotId));
      Predicate<DataFile> keepsRows =
          FileFilter.mayMatch(table, new ScanFilters(mayStay, table.schema(), true).forFiles());
      Predicate<DataFile> losesRows =
          FileFilter.mayMatch(table, new ScanFilters(mayMatch, table.schema(), true).forFiles());
      List<DataFile> files = new ArrayList<>();
      try (CloseableIterable<FileScanTask> tasks =
          table
              .newScan()
              .useSnapshot(snapshotId)
              .filter(filter)
              .includeColumnStats()
              .planWith(open.planningPool())
              .planFiles()) {
        for (FileScanTask task : tasks) {
          if (losesRows.test(task.file())) {
            if (keepsRows.test(task.file())) {
              return Optional.empty();
            }
            files.add(task.file().copyWithoutStats());
          }
        }
      }
      return Optional.of(() -> remove(files, snapshotId, filter, rules));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** A REST server that plans scans need not return the files' metrics. */
  private static Table withLocalPlanning(Table table) {
    return new BaseTable(((HasTableOperations) table).operations(), table.name());
  }

  private void remove(List<DataFile> files, long snapshotId, Expression filter, ChangeRules rules) {
    if (files.isEmpty()) {
      return;
    }
    try (OpenTable open = access.open()) {
      OverwriteFiles delete =
          open.table()
              .newOverwrite()
              .validateFromSnapshot(snapshotId)
              .conflictDetectionFilter(filter)
              .validateNoConflictingDeletes();
      if (rules.serializable()) {
        delete.validateNoConflictingData();
      }
      files.forEach(delete::deleteFile);
      try {
        commit(delete, open);
      } catch (ValidationException e) {
        throw RefusedChangeException.conflict(open.table(), rules, String.valueOf(e.getMessage()));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Deletes whatever rows the branch has when this commits. */
  public void removeAll() {
    try (OpenTable open = access.open()) {
      if (open.table().snapshot(branch) != null) {
        commit(open.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()), open);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void commit(SnapshotUpdate<?> update, OpenTable open) {
    update.toBranch(branch);
    update.scanManifestsWith(open.planningPool());
    update.writeManifestsWith(open.planningPool(), access.planningThreads());
    update.commit();
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException("Cannot delete from table " + access, cause);
  }
}

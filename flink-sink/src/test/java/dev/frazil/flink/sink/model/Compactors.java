package dev.frazil.flink.sink.model;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.rewrite.PartRewriter;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteCommits;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteGoal;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePlan;
import dev.frazil.flink.maintenance.internal.rewrite.RightOfWay;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;

/** Compactions from outside the writing job. Each writes its files now, and commits when told. */
final class Compactors {
  private Compactors() {}

  /** Frazil's, of all files. */
  static Supplier<Report> frazil(TableLoader loader) throws IOException {
    Options options =
        Options.of(
            Map.of(
                "flink-maintenance.rewrite.enabled", "true",
                "flink-maintenance.rewrite.rewrite-all", "true"),
            new Configuration());
    TableAccess access = TableAccess.of(loader, options, null);
    try (OpenTable open = access.open()) {
      MaintenancePlan plan = MaintenancePlan.of(access, open.table(), options, null);
      List<RewritePart.Outcome> outcomes = new ArrayList<>();
      for (RewritePart part :
          RewritePlan.of(open, plan.branch(), plan.rewrite(), RewriteGoal.PACK_AND_FOLD)) {
        outcomes.add(part.succeeded(PartRewriter.rewrite(open.table(), part, plan.rewrite())));
      }
      return () -> {
        RewriteCommits commits =
            new RewriteCommits(access, plan.branch(), plan.rewrite(), RightOfWay.NONE);
        outcomes.forEach(commits::add);
        return commits.finish();
      };
    }
  }

  /**
   * Another engine's, by Iceberg's own code. It takes most files and shuffles their rows. Its
   * commit returns false if Iceberg refuses it.
   */
  static Supplier<Boolean> foreign(Table table, Random random) {
    table.refresh();
    Snapshot read = table.currentSnapshot();
    if (read == null) {
      return () -> false;
    }
    Map<String, DataFile> chosen = new HashMap<>();
    for (FileScanTask task : table.newScan().useSnapshot(read.snapshotId()).planFiles()) {
      if (random.nextInt(4) > 0) {
        chosen.put(task.file().location(), task.file());
      }
    }
    if (chosen.isEmpty()) {
      return () -> false;
    }
    List<Record> rows = new ArrayList<>();
    Schema withFile = TypeUtil.join(Lake.SCHEMA, new Schema(MetadataColumns.FILE_PATH));
    for (Record row :
        Reference.read(
            IcebergGenerics.read(table).useSnapshot(read.snapshotId()).project(withFile))) {
      if (chosen.containsKey(row.getField("_file").toString())) {
        rows.add(
            GenericRecord.create(table.schema())
                .copy("id", row.get(0), "name", row.get(1), "part", row.get(2)));
      }
    }
    Collections.shuffle(rows, random);
    RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(read.snapshotId());
    if (random.nextBoolean()) {
      rewrite.dataSequenceNumber(read.sequenceNumber());
    }
    chosen.values().forEach(rewrite::deleteFile);
    Reference.write(table, rows).forEach(rewrite::addFile);
    return () -> {
      try {
        rewrite.commit();
        return true;
      } catch (ValidationException | CommitFailedException refused) {
        return false;
      }
    };
  }
}

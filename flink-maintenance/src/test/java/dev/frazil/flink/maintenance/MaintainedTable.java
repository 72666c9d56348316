package dev.frazil.flink.maintenance;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.MaintenanceOptions;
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
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A table in a catalog of its own, which tests fill and judge with Iceberg's own code. */
abstract class MaintainedTable {
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "part", Types.StringType.get()));
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");

  @TempDir Path folder;
  final StorageProbe probe = StorageProbe.create();
  Table table;
  private JdbcCatalog catalog;

  @AfterEach
  void closeCatalog() {
    probe.close();
    catalog.close();
  }

  void create(PartitionSpec spec, int formatVersion) {
    catalog = SqliteCatalogs.open("lake", folder);
    catalog.createNamespace(NAME.namespace());
    table = catalog.createTable(NAME, SCHEMA, spec, Map.of("format-version", "" + formatVersion));
  }

  void renameAndCreateAnew() {
    catalog.renameTable(NAME, TableIdentifier.of("db", "renamed"));
    catalog.createTable(NAME, SCHEMA);
  }

  TableLoader loader() {
    Map<String, String> properties = SqliteCatalogs.properties(folder);
    properties.putAll(probe.properties());
    return TableLoader.fromCatalog(CatalogLoader.of("lake", properties), NAME);
  }

  /** Returns the plan with every task on, under options given without their prefix. */
  MaintenancePlan plan(String... keysAndValues) {
    Map<String, String> given = new HashMap<>(Map.of("frazil.io.retries", "0"));
    Stream.of("rewrite", "expire-snapshots", "delete-orphan-files")
        .forEach(task -> given.put(MaintenanceOptions.PREFIX + task + ".enabled", "true"));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      given.put(MaintenanceOptions.PREFIX + keysAndValues[i], keysAndValues[i + 1]);
    }
    Options options = Options.of(given, new Configuration());
    return MaintenancePlan.of(TableAccess.of(loader(), options, null), table, options, null);
  }

  List<Record> rows(long first, long last) {
    return range(first, last).stream()
        .map(id -> GenericRecord.create(table.schema()).copy("id", id, "part", "p" + id % 2))
        .toList();
  }

  /** Appends ten ids in each of so many commits. */
  void appendCommits(int commits) {
    table.refresh();
    long first = ids().stream().mapToLong(Long::longValue).max().orElse(0) + 1;
    for (int commit = 0; commit < commits; commit++) {
      Reference.append(table, rows(first + 10L * commit, first + 10L * commit + 9));
    }
  }

  /** Deletes a position of each data file, which share a partition, with one delete file. */
  void deleteInOneFile(Map<DataFile, Long> positions) throws IOException {
    DataFile any = positions.keySet().iterator().next();
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newPositionDeleteWriter(
                OutputFileFactory.builderFor(table, 1, 1).build().newOutputFile(),
                table.spec(),
                any.partition());
    try (writer) {
      positions.keySet().stream()
          .sorted(Comparator.comparing(DataFile::location))
          .forEach(
              file ->
                  writer.write(
                      PositionDelete.<Record>create().set(file.location(), positions.get(file))));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  List<RewritePart.Outcome> rewrite(MaintenancePlan plan) throws IOException {
    return rewrite(plan, RewriteGoal.PACK_AND_FOLD);
  }

  List<RewritePart.Outcome> rewrite(MaintenancePlan plan, RewriteGoal goal) throws IOException {
    List<RewritePart.Outcome> outcomes = new ArrayList<>();
    try (OpenTable open = plan.table().open()) {
      for (RewritePart part : RewritePlan.of(open, plan.branch(), plan.rewrite(), goal)) {
        try {
          outcomes.add(part.succeeded(PartRewriter.rewrite(open.table(), part, plan.rewrite())));
        } catch (IOException e) {
          outcomes.add(part.failed(e));
        }
      }
    }
    return outcomes;
  }

  static Report commit(MaintenancePlan plan, List<RewritePart.Outcome> outcomes) {
    RewriteCommits commits =
        new RewriteCommits(plan.table(), plan.branch(), plan.rewrite(), RightOfWay.NONE);
    outcomes.forEach(commits::add);
    return commits.finish();
  }

  Report compact(String... options) throws IOException {
    return commit(plan(options), rewrite(plan(options)));
  }

  void deleteByEquality() throws IOException {
    deleteByEquality(table.spec(), null);
  }

  /** Deletes the row with the id 1. */
  void deleteByEquality(PartitionSpec spec, StructLike partition) throws IOException {
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(SCHEMA)
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 1, 1).build().newOutputFile(), spec, partition);
    try (writer) {
      writer.write(rows(1, 1));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  List<String> lineage() {
    table.refresh();
    return Reference.read(
            IcebergGenerics.read(table).project(MetadataColumns.schemaWithRowLineage(SCHEMA)))
        .stream()
        .map(
            row ->
                "%s %d %d"
                    .formatted(
                        row.getField("id"),
                        (long) row.getField("_row_id"),
                        (long) row.getField("_last_updated_sequence_number")))
        .sorted()
        .toList();
  }

  static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  List<Long> ids() {
    return Reference.read(table).stream().map(row -> row.get(0, Long.class)).sorted().toList();
  }

  List<DataFile> files() {
    table.refresh();
    return StreamSupport.stream(table.newScan().planFiles().spliterator(), false)
        .map(FileScanTask::file)
        .toList();
  }

  int deleteFileCount() {
    table.refresh();
    return Integer.parseInt(table.currentSnapshot().summary().get("total-delete-files"));
  }

  long snapshotCount() {
    table.refresh();
    return StreamSupport.stream(table.snapshots().spliterator(), false).count();
  }

  Path root() {
    return Path.of(table.location().replaceFirst("^file:(//)?", ""));
  }

  List<Path> stored(String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(root())) {
      return all.filter(path -> Files.isRegularFile(path) && path.toString().endsWith(suffix))
          .toList();
    }
  }

  void makeAllFilesOld() throws IOException {
    for (Path file : stored("")) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(10))));
    }
  }
}

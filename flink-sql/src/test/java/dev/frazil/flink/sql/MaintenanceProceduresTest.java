package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** The procedures that run as jobs. */
class MaintenanceProceduresTest extends SqlTestBase {
  private static final String FUTURE = "TIMESTAMP '2999-01-01 00:00:00'";

  private Table table;
  private final List<DataFile> files = new ArrayList<>();

  /** Makes two files in each of the partitions a and b, with a commit for each. */
  private void create(String properties) {
    sql("CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p) WITH (%s)", properties);
    table = table("t");
    for (int id = 0; id < 4; id++) {
      String partition = id % 2 == 0 ? "a" : "b";
      files.addAll(
          Reference.append(
              table, List.of(record(table, id, partition), record(table, id + 10, partition))));
    }
  }

  private void create() {
    create("'format-version'='3'");
  }

  @Test
  void rewritesTheDataFilesThatWhereChooses() throws IOException {
    create(
        "'format-version'='3', 'flink-maintenance.expire-snapshots.enabled'='true', 'history.expire.max-snapshot-age-ms'='1'");
    OtherWriter.deletePositions(table, files.get(0), 0);
    openSession(EnvironmentSettings.inStreamingMode());
    set("execution.checkpointing.interval", "1 h");

    TableResult result =
        session.executeSql(
            "CALL sys.rewrite_data_files(`table` => 'db.t', `where` => 'p IN (''a'', ''c'')',"
                + " options => 'min-input-files=2, target-file-size-bytes = 64 mb')");
    assertThat(result.getResolvedSchema().getColumnNames())
        .containsExactly(
            "rewritten_data_files_count",
            "added_data_files_count",
            "rewritten_bytes_count",
            "failed_data_files_count",
            "removed_delete_files_count");
    assertThat(result.collect().next())
        .isEqualTo(
            Row.of(2, 1, files.get(0).fileSizeInBytes() + files.get(2).fileSizeInBytes(), 0, 1));
    assertThat(Reference.read(table))
        .map(row -> row.get(0))
        .containsExactlyInAnyOrder(1, 2, 3, 10, 11, 12, 13);
    assertThat(table.currentSnapshot().summary()).containsEntry("total-data-files", "3");
    assertThat(table.snapshots()).as("no snapshot has expired").hasSize(6);
    assertThat(sql("CALL sys.rewrite_data_files('db.t')")).containsExactly(Row.of(0, 0, 0L, 0, 0));
  }

  @Test
  void aFailedRewriteChangesNothingUnlessProgressMayBePartial() {
    create();
    table.manageSnapshots().createBranch("audit").commit();
    long before = table.currentSnapshot().snapshotId();
    storage
        .on(call -> call.path().equals(files.get(1).location()))
        .run(
            call -> {
              throw new NotFoundException("lost");
            });
    String call =
        "CALL sys.rewrite_data_files(`table` => 'db.t', branch => 'audit', strategy => 'BinPack', options => 'rewrite-all=true%s')";
    assertRefused(call, "")
        .contains("Cannot run rewrite_data_files on table db.t", files.get(1).location());
    assertThat(table("t").snapshot("audit").snapshotId()).isEqualTo(before);

    assertThat(sql(call, ", partial-progress.enabled=true"))
        .containsExactly(
            Row.of(2, 1, files.get(0).fileSizeInBytes() + files.get(2).fileSizeInBytes(), 2, 0));
    assertThat(table("t").snapshot("audit").operation()).isEqualTo("replace");
    assertThat(table("t").currentSnapshot().snapshotId()).isEqualTo(before);
  }

  @Test
  void rewriteRefusesWhatItCannotDo() {
    create();
    String call = "CALL sys.rewrite_data_files(`table` => 'db.t', %s)";
    assertRefused("CALL sys.rewrite_data_files('db.t', 'sort')")
        .contains("'sort' is not supported");
    assertRefused(call, "sort_order => 'id'").contains("sort_order is not supported");
    assertRefused(call, "options => 'rewrite-job-order=none'")
        .contains("'rewrite-job-order' is unknown or not", "min-input-files");
    assertRefused(call, "options => 'rewrite-all'").contains("options must be distinct pairs");
    assertRefused(call, "options => 'min-input-files=few'")
        .contains("min-input-files cannot be 'few'");
    assertRefused(call, "`where` => 'q = 1'").contains("where is no valid condition", "'q'");
    assertRefused(call, "`where` => 'MOD(id, 2) = 1'").contains("where cannot choose among files");
    assertRefused(call, "`where` => 'id = 1) UNION ALL SELECT * FROM rewritten WHERE (id = 2'")
        .contains("where must be one condition");
    assertRefused(call, "branch => 'none'").contains("no branch 'none'");
  }

  @Test
  void rewritesManifests() {
    create();
    List<Record> rows = Reference.read(table);
    assertRefused("CALL sys.rewrite_manifests('db.t', true)")
        .contains("use_caching is not supported");
    assertRefused("CALL sys.rewrite_manifests('db.t', false, 5)")
        .contains("spec_id must be one of [0]");
    assertRefused("CALL sys.rewrite_manifests(`table` => 'db.t', sort_by => 'id')")
        .contains("sort_by must name partition fields among [p]");
    assertThat(sql("CALL sys.rewrite_manifests('db.t')")).containsExactly(Row.of(4, 1));
    assertThat(sql("CALL sys.rewrite_manifests('db.t')")).containsExactly(Row.of(0, 0));
    assertThat(Reference.read(table)).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(table.currentSnapshot().allManifests(table.io())).hasSize(1);
  }

  @Test
  void manifestsBeyondTheTargetSizeEachGetARangeOfPartitions() {
    sql("CREATE TABLE t (id INT, p STRING) PARTITIONED BY (id, p)");
    table = table("t");
    for (int id = 0; id < 4; id++) {
      Reference.append(table, List.of(record(table, id, "a"), record(table, id, "b")));
    }
    long bytes =
        table.currentSnapshot().allManifests(table.io()).stream()
            .mapToLong(ManifestFile::length)
            .sum();
    table.updateProperties().set("commit.manifest.target-size-bytes", "" + bytes * 3 / 4).commit();
    table.updateSpec().removeField("id").commit();

    assertThat(
            sql("CALL sys.rewrite_manifests(`table` => 'db.t', spec_id => 0, sort_by => 'p, id')"))
        .containsExactly(Row.of(4, 2));
    assertThat(
            sql(
                "SELECT partition_summaries[2].lower_bound, partition_summaries[2].upper_bound FROM `t$manifests`"))
        .containsExactlyInAnyOrder(Row.of("a", "a"), Row.of("b", "b"));
  }

  @Test
  void expiresSnapshotsAndCountsTheirFiles() throws IOException {
    sql("CREATE TABLE t (id INT)");
    table = table("t");
    DataFile old = Reference.append(table, List.of(record(table, 1), record(table, 2))).get(0);
    OtherWriter.deletePositions(table, old, 0);
    OtherWriter.deleteKey(table, 2);
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(table.currentSnapshot().snapshotId())
            .deleteFile(old);
    for (FileScanTask task : table.newScan().planFiles()) {
      task.deletes().forEach(rewrite::deleteFile);
    }
    rewrite.commit();
    Reference.append(table, List.of(record(table, 3)));
    table.updateSchema().addColumn("unused", Types.IntegerType.get()).commit();
    table.updateSchema().deleteColumn("unused").commit();
    long avroFiles = countFiles(".avro");

    assertThat(sql("CALL sys.expire_snapshots('db.t')"))
        .as("none is five days old")
        .containsExactly(Row.of(0L, 0L, 0L, 0L, 0L, 0L));
    assertThat(table("t").schemas()).hasSize(2);
    Row deleted =
        sql(
                "CALL sys.expire_snapshots(`table` => 'db.t', older_than => %s, clean_expired_metadata => true)",
                FUTURE)
            .get(0);

    assertThat(deleted).isEqualTo(Row.of(1L, 1L, 1L, avroFiles - countFiles(".avro") - 4, 4L, 0L));
    assertThat(countFiles(".parquet")).isEqualTo(1);
    assertThat(Reference.read(table)).containsExactly(record(table, 3));
    assertThat(table.snapshots()).hasSize(1);
    assertThat(table.schemas()).hasSize(1);
  }

  @Test
  void expiryRightAfterARewriteDeletesTheReplacedFiles() throws IOException {
    sql("CREATE TABLE t (id INT)");
    table = table("t");
    String expire = "CALL sys.expire_snapshots('db.t', " + FUTURE + ")";
    assertThat(values(expire)).containsExactly(0L);
    Reference.append(table, List.of(record(table, 1)));
    Reference.append(table, List.of(record(table, 2)));
    sql("CALL sys.rewrite_data_files(`table` => 'db.t', options => 'rewrite-all=true')");

    assertThat(values(expire)).containsExactly(2L);

    assertThat(countFiles(".parquet")).isEqualTo(1);
    assertThat(Reference.read(table)).containsExactlyInAnyOrder(record(table, 1), record(table, 2));
  }

  @Test
  void expiryTakesIdsAndACountToKeep() {
    create();
    List<Long> ids = table.history().stream().map(HistoryEntry::snapshotId).toList();
    String call = "CALL sys.expire_snapshots(`table` => 'db.t', %s)";
    sql(call, "snapshot_ids => '" + ids.get(0) + "'");
    assertThat(table("t").snapshots()).map(Snapshot::snapshotId).isEqualTo(ids.subList(1, 4));
    sql("CALL sys.expire_snapshots('db.t', %s, 2)", FUTURE);
    assertThat(table("t").snapshots()).map(Snapshot::snapshotId).isEqualTo(ids.subList(2, 4));

    assertRefused(call, "snapshot_ids => '" + ids.get(3) + "'")
        .contains("on table db.t: Cannot expire", "Still referenced");
    assertRefused(call, "snapshot_ids => '7'").contains("has no snapshot 7");
    assertRefused(call, "snapshot_ids => 'last'").contains("snapshot_ids must be numbers");
    assertRefused(call, "retain_last => 0").contains("retain_last must be at least 1");
    assertRefused(call, "max_concurrent_deletes => 4").contains("max_concurrent_deletes is not");
    sql("ALTER TABLE t SET ('gc.enabled'='false')");
    assertRefused(call, "retain_last => 1").contains("gc.enabled is false");
    assertThat(table("t").snapshots()).hasSize(2);
  }

  @Test
  void removesOldOrphans() throws IOException {
    create();
    Path root = Path.of(URI.create(table.location()));
    Path old = orphan(root.resolve("data/old.parquet"), Duration.ofDays(4));
    Path elsewhere = orphan(root.resolve("metadata/old.avro"), Duration.ofDays(4));
    Path young = orphan(root.resolve("data/young.parquet"), Duration.ofHours(1));
    String call = "CALL sys.remove_orphan_files(`table` => 'db.t', %s)";

    assertThat(paths(values(call, "dry_run => true"))).containsExactlyInAnyOrder(old, elsewhere);
    assertThat(old).exists();
    assertThat(paths(values(call, "location => '" + table.location() + "/data'")))
        .containsExactly(old);
    assertThat(old).doesNotExist();

    String recent =
        "older_than => TIMESTAMP '%s'"
            .formatted(
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                    .format(LocalDateTime.now(ZoneOffset.UTC).minusMinutes(1)));
    assertRefused(call, recent).contains("older_than must be", "min-age-seconds");
    set("flink-maintenance.delete-orphan-files.min-age-seconds", 0);
    assertThat(paths(values(call, recent))).containsExactlyInAnyOrder(young, elsewhere);
    assertThat(young).doesNotExist();
    assertThat(Reference.read(table)).hasSize(8);
  }

  @Test
  void orphanRemovalReportsWhatItCannotDo() throws IOException {
    create();
    Path old =
        orphan(
            Path.of(URI.create(table.location())).resolve("data/old.parquet"), Duration.ofDays(4));
    String call = "CALL sys.remove_orphan_files(`table` => 'db.t', %s)";
    assertRefused(call, "file_list_view => 'v'").contains("file_list_view is not supported");
    assertRefused(call, "prefix_listing => false").contains("prefix_listing is not supported");
    assertRefused(call, "stream_results => true").contains("stream_results is not supported");
    assertRefused(call, "prefix_mismatch_mode => 'maybe'")
        .contains("prefix-mismatch-mode cannot be 'maybe'");
    assertRefused(call, "equal_schemes => 's3'").contains("equal-schemes must be pairs");
    assertRefused(call, "equal_authorities => 'a'").contains("equal-authorities must be pairs");
    storage
        .on(Operation.DELETE, "old.parquet")
        .run(
            deletion -> {
              throw new ForbiddenException("read only");
            });
    assertRefused("CALL sys.remove_orphan_files('db.t')")
        .contains("on table db.t: 1 files could not be deleted");
    assertThat(old).exists();
  }

  private static Path orphan(Path path, Duration age) throws IOException {
    return Files.setLastModifiedTime(
        Files.createFile(path), FileTime.from(Instant.now().minus(age)));
  }

  private static List<Path> paths(List<Object> locations) {
    return locations.stream().map(location -> Path.of(URI.create((String) location))).toList();
  }

  private long countFiles(String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(suffix)).count();
    }
  }
}

package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The procedures that change only a table's metadata, and how all procedures are called. */
class SnapshotProceduresTest extends SqlTestBase {
  private Table table;
  private long first;
  private Instant firstTime;
  private long second;

  @BeforeEach
  void commitTwice() {
    sql("CREATE TABLE t (id INT)");
    table = table("t");
    Reference.append(table, List.of(record(table, 1)));
    first = table.currentSnapshot().snapshotId();
    firstTime = OtherWriter.lastCommitTime(table);
    Reference.append(table, List.of(record(table, 2)));
    second = table.currentSnapshot().snapshotId();
  }

  @Test
  void rollsBackToASnapshot() {
    assertThat(columns("CALL sys.rollback_to_snapshot('db.t', %d)", first))
        .containsExactly(Map.of("previous_snapshot_id", second, "current_snapshot_id", first));
    assertThat(values("SELECT id FROM t")).containsExactly(1);
    assertRefused("CALL sys.rollback_to_snapshot('db.t', %d)", second)
        .contains("Cannot run rollback_to_snapshot on table db.t", "not an ancestor");
    assertRefused("CALL sys.rollback_to_snapshot(snapshot_id => 7, `table` => 'db.t')")
        .contains("unknown snapshot id: 7");
  }

  @Test
  void rollsBackToATimeInTheSessionsZone() {
    set("table.local-time-zone", "Asia/Tokyo");
    DateTimeFormatter tokyo =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneId.of("Asia/Tokyo"));
    String call =
        "CALL sys.rollback_to_timestamp(`table` => 'db.t', `timestamp` => TIMESTAMP '%s')";
    assertRefused(call, tokyo.format(firstTime.minusMillis(1))).contains("no valid snapshot older");
    assertThat(sql(call, tokyo.format(firstTime.plusMillis(1))))
        .containsExactly(Row.of(second, first));
    assertThat(
            sql(
                "CALL sys.rollback_to_timestamp('db.t', TIMESTAMP '%s')",
                tokyo.format(firstTime.plusMillis(1))))
        .containsExactly(Row.of(first, first));
    assertRefused(
            "CALL sys.rollback_to_timestamp('db.t', TIMESTAMP '%s')",
            tokyo.format(firstTime.minusMillis(1)))
        .contains("no valid snapshot older");
    assertThat(Reference.read(table)).containsExactly(record(table, 1));
  }

  @Test
  void createsAndDropsBranches() {
    assertThat(columns("CALL sys.create_branch('db.t', 'now')"))
        .containsExactly(Map.of("branch", "now", "snapshot_id", second));
    sql("CALL sys.create_branch('db.t', 'old', %d, '7 d', 3, '1 h')", first);
    assertThat(table("t").refs().get("old"))
        .isEqualTo(
            SnapshotRef.branchBuilder(first)
                .maxRefAgeMs(Duration.ofDays(7).toMillis())
                .minSnapshotsToKeep(3)
                .maxSnapshotAgeMs(Duration.ofHours(1).toMillis())
                .build());
    assertRefused("CALL sys.create_branch('db.t', 'old')").contains("already exists");
    assertRefused("CALL sys.create_branch('db.t', 'b', 7)").contains("unknown snapshot: 7");
    assertRefused("CALL sys.create_branch(`table` => 'db.t', branch => 'b', max_ref_age => 'long')")
        .contains("max_ref_age must be a duration");

    assertThat(sql("CALL sys.drop_branch('db.t', 'old')")).containsExactly(Row.of("old", first));
    assertRefused("CALL sys.drop_branch('db.t', 'old')").contains("does not exist");
    assertRefused("CALL sys.drop_branch('db.t', 'main')").contains("Cannot remove main");
    assertThat(table("t").refs()).containsOnlyKeys("main", "now");
  }

  @Test
  void createsAndDropsTags() {
    assertThat(columns("CALL sys.create_tag('db.t', 'now')"))
        .containsExactly(Map.of("tag", "now", "snapshot_id", second));
    sql("CALL sys.create_tag('db.t', 'old', %d, '1 h')", first);
    assertThat(table("t").refs().get("old"))
        .isEqualTo(SnapshotRef.tagBuilder(first).maxRefAgeMs(3_600_000L).build());
    assertRefused("CALL sys.create_tag('db.t', 'old')").contains("already exists");
    assertRefused("CALL sys.create_tag('db.t', ' ')").contains("tag must be a name");
    sql("CREATE TABLE fresh (id INT)");
    assertRefused("CALL sys.create_tag('db.fresh', 'v1')").contains("no current snapshot");

    assertThat(sql("CALL sys.drop_tag('db.t', 'old')")).containsExactly(Row.of("old", first));
    assertRefused("CALL sys.drop_tag('db.t', 'main')").contains("is a branch not a tag");
    assertThat(table("t").refs()).containsOnlyKeys("main", "now");
  }

  @Test
  void fastForwards() {
    table.manageSnapshots().createBranch("old", first).commit();
    assertRefused("CALL sys.fast_forward('db.t', 'main', 'old')").contains("not an ancestor");
    assertRefused("CALL sys.fast_forward('db.t', 'old', 'none')").contains("does not exist: none");
    assertThat(columns("CALL sys.fast_forward(`table` => 'db.t', branch => 'old', `to` => 'main')"))
        .containsExactly(
            Map.of("branch_updated", "old", "previous_ref", first, "updated_ref", second));
    assertThat(table("t").snapshot("old").snapshotId()).isEqualTo(second);
  }

  @Test
  void registersATable() {
    String file = TableUtil.metadataFileLocation(table);
    assertRefused("CALL sys.register_table('db.t', '%s')", file).contains("already exists");
    assertRefused("CALL sys.register_table('bd.u', '%s')", file).contains("bd does not exist");
    assertRefused("CALL sys.register_table('db.u', '%s.gone')", file).contains(file + ".gone");
    iceberg.dropTable(identifier("t"), false);
    assertThat(columns("CALL sys.register_table(`table` => 'db.u', metadata_file => '%s')", file))
        .containsExactly(
            Map.of(
                "current_snapshot_id",
                second,
                "total_records_count",
                2L,
                "total_data_files_count",
                2L));
    assertThat(values("SELECT id FROM u")).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void findsTablesByTheirNames() {
    sql("ALTER TABLE t RENAME TO `a.b``c`");
    assertThat(sql("CALL ice.`system`.create_tag(' ice.db.`a.b``c` ', 'one')")).hasSize(1);
    assertThat(sql("CALL create_tag('`a.b``c`', 'two')")).hasSize(1);
    assertThat(table("a.b`c").refs()).containsOnlyKeys("main", "one", "two");
    assertRefused("CALL sys.create_tag('t', 'v')").contains("Write the name as database.table");
    assertRefused("CALL sys.create_tag('other.db.t', 'v')").contains("belongs to catalog ice");
    assertRefused("CALL sys.create_tag('db..t', 'v')").contains("write its name as");
    assertRefused("CALL sys.create_tag('db.none', 'v')").contains("Table does not exist");
    assertRefused("CALL sys.create_tag('db.t', CAST(NULL AS STRING))").contains("Cannot run");
    assertRefused("CALL sys.migrate('db.t')").contains("migrate");
  }

  @Test
  void showsAllProcedures() {
    assertThat(values("SHOW PROCEDURES FROM sys"))
        .hasSize(12)
        .contains("rewrite_data_files", "drop_tag")
        .isEqualTo(values("SHOW PROCEDURES"));
  }

  /** Returns each row by the names of the result's columns. */
  private List<Map<String, Object>> columns(String statement, Object... arguments) {
    TableResult result = session.executeSql(statement.formatted(arguments));
    List<String> names = result.getResolvedSchema().getColumnNames();
    List<Map<String, Object>> rows = new ArrayList<>();
    result
        .collect()
        .forEachRemaining(
            row -> {
              Map<String, Object> fields = new HashMap<>();
              names.forEach(name -> fields.put(name, row.getField(fields.size())));
              rows.add(fields);
            });
    return rows;
  }
}

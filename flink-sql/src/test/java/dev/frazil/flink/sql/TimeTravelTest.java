package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.types.Row;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeTravelTest extends SqlTestBase {
  private Instant before;
  private Instant after;

  /** Between the two snapshots a column is dropped, another takes its name, and one is added. */
  @BeforeEach
  void writeHistory() {
    sql("CREATE TABLE t (id INT, color STRING, shape STRING)");
    Table table = table("t");
    Reference.append(table, List.of(record(table, 1, "red", "round")));
    before = OtherWriter.lastCommitTime(table);
    table.updateSchema().deleteColumn("color").commit();
    table
        .updateSchema()
        .renameColumn("shape", "color")
        .updateColumn("id", Types.LongType.get())
        .addColumn("weight", Types.IntegerType.get())
        .commit();
    Reference.append(table, List.of(record(table, 2L, "square", 7)));
    after = OtherWriter.lastCommitTime(table);
  }

  private static String asOf(Instant time, ZoneId zone) {
    return "FOR SYSTEM_TIME AS OF TIMESTAMP '%s'"
        .formatted(
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").format(time.atZone(zone)));
  }

  private static String asOf(Instant time) {
    return asOf(time, ZoneOffset.UTC);
  }

  @Test
  void readsTheRowsAndColumnsOfThatTime() {
    assertThat(sql("SELECT * FROM t %s", asOf(before))).containsExactly(Row.of(1, "red", "round"));
    assertThat(sql("SELECT shape FROM t %s WHERE color = 'red' AND id = 1", asOf(before)))
        .containsExactly(Row.of("round"));
    assertThat(sql("SELECT COUNT(*), MAX(id) FROM t %s", asOf(before)))
        .containsExactly(Row.of(1L, 1));
    assertRefused("SELECT weight FROM t %s", asOf(before)).contains("'weight' not found");
  }

  @Test
  void oneQueryReadsSeveralTimes() {
    Table table = table("t");
    Reference.append(table, List.of(record(table, 3L, "flat", 8)));
    assertThat(
            values(
                "SELECT color FROM t %s UNION ALL SELECT color FROM t %s UNION ALL SELECT color FROM t",
                asOf(before), asOf(after)))
        .containsExactlyInAnyOrder("red", "round", "square", "round", "square", "flat");
  }

  @Test
  void theTimeIsInTheSessionsZoneAndWinsOverTheTablesOptions() {
    table("t").updateProperties().set("streaming", "true").commit();
    openSession(EnvironmentSettings.inStreamingMode());
    set("table.local-time-zone", "Asia/Tokyo");
    assertThat(values("SELECT id FROM t %s", asOf(before, ZoneId.of("Asia/Tokyo"))))
        .containsExactly(1);
  }

  @Test
  void refusesWhatItCannotRead() {
    assertRefused("SELECT * FROM t %s", asOf(before.minusMillis(1)))
        .contains("has no snapshot from " + before.minusMillis(1));
    assertRefused("SELECT * FROM `t$snapshot_id_1`").contains("has no snapshot 1");
    assertRefused(
            "INSERT INTO `t$snapshot_id_%d` SELECT * FROM t",
            table("t").currentSnapshot().snapshotId())
        .contains("can only be read");
    assertRefused("SELECT * FROM `t$files` %s", asOf(before)).contains("as-of-timestamp");
  }
}

package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertTest extends SqlTestBase {
  private static final String THREE_INSERTS =
      """
      EXECUTE STATEMENT SET BEGIN
        INSERT INTO t VALUES (1);
        INSERT INTO t /*+ OPTIONS('write-parallelism'='2') */ VALUES (2);
        INSERT INTO u VALUES (3);
      END""";

  @Test
  void streamingInsertCommitsAtCheckpoints() {
    openSession(EnvironmentSettings.inStreamingMode());
    set("execution.checkpointing.interval", "100 ms");
    sql("CREATE TABLE t (id BIGINT, part BIGINT) PARTITIONED BY (part)");
    sql(
        "CREATE TEMPORARY TABLE g (id BIGINT) WITH ('connector'='datagen', 'rows-per-second'='100', 'fields.id.kind'='sequence', 'fields.id.start'='1', 'fields.id.end'='300')");

    sql("INSERT INTO t SELECT id, MOD(id, 3) FROM g");

    assertThat(Reference.read(table("t")).stream().map(row -> row.getField("id")))
        .hasSize(300)
        .doesNotHaveDuplicates();
    assertThat(table("t").snapshots()).hasSizeGreaterThan(1);
    assertRefused("INSERT INTO t SELECT COUNT(*), id FROM g GROUP BY id")
        .contains("ice.db.t", "update changes");
  }

  @Test
  void insertsOfOneStatementSetDoNotCollide() {
    set("table.optimizer.reuse-sink-enabled", false);
    sql("CREATE TABLE t (id INT)");
    sql("CREATE TABLE u (id INT)");
    List<String> uids = sinkUids();

    sql(THREE_INSERTS);

    assertThat(values("SELECT * FROM t")).containsExactlyInAnyOrder(1, 2);
    assertThat(Reference.read(table("u"))).hasSize(1);
    assertThat(sinkUids()).hasSize(3).doesNotHaveDuplicates().isEqualTo(uids);
  }

  private List<String> sinkUids() {
    TableEnvironmentImpl internal = (TableEnvironmentImpl) session;
    List<ModifyOperation> inserts =
        ((StatementSetOperation) internal.getParser().parse(THREE_INSERTS).get(0)).getOperations();
    return internal.getPlanner().translate(inserts).stream()
        .map(Transformation::getUid)
        .filter(Objects::nonNull)
        .toList();
  }

  @Test
  void hintsBeatSettingsWhichBeatTableProperties() {
    sql("CREATE TABLE t (id INT) WITH ('write.parquet.compression-codec'='no-such-property')");
    assertRefused("INSERT INTO t VALUES (1)").containsIgnoringCase("no-such-property");
    set("compression-codec", "no-such-setting");
    assertRefused("INSERT INTO t VALUES (1)").containsIgnoringCase("no-such-setting");

    sql("INSERT INTO t /*+ OPTIONS('compression-codec'='gzip', 'branch'='audit') */ VALUES (1)");

    assertThat(table("t").refs()).containsOnlyKeys("audit");
    assertThat(values("SELECT * FROM t /*+ OPTIONS('branch'='audit') */")).containsExactly(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "INSERT INTO t /*+ OPTIONS('brnach'='b') */ VALUES (1) | Did you mean 'branch'",
        "INSERT INTO t /*+ OPTIONS('owner'='y') */ VALUES (1) | unsupported option 'owner'",
        "INSERT INTO t /*+ OPTIONS('tag'='b') */ VALUES (1) | [tag] do not apply to writing",
        "SELECT * FROM t /*+ OPTIONS('snapshot_id'='1') */ | Did you mean 'snapshot-id'",
        "SELECT * FROM t /*+ OPTIONS('write-format'='orc') */ | do not apply to reading"
      })
  void hintWithoutEffectIsRefused(String statement, String message) {
    sql("CREATE TABLE t (id INT) WITH ('owner'='x')");
    assertRefused(statement).contains("ice.db.t", message);
  }

  @Test
  void overwriteReplacesThePartitionsThatGetRows() {
    sql("CREATE TABLE t (id INT, region STRING, shop INT) PARTITIONED BY (region, shop)");
    sql("INSERT INTO t VALUES (1, 'a', 1), (2, 'a', 2), (3, 'b', 1)");

    sql("INSERT OVERWRITE t PARTITION (region = 'a') VALUES (4, 2)");
    sql("INSERT OVERWRITE t VALUES (5, 'b', 1)");
    sql("INSERT INTO t PARTITION (region = 'b', shop = 1) VALUES (6)");

    assertThat(sql("SELECT * FROM t"))
        .containsExactlyInAnyOrder(
            Row.of(1, "a", 1), Row.of(4, "a", 2), Row.of(5, "b", 1), Row.of(6, "b", 1));
  }

  @Test
  void overwriteOfANamedPartitionEmptiesItEvenWithNoRows() {
    set("table.local-time-zone", "Asia/Tokyo");
    sql(
        "CREATE TABLE t (id INT, d DATE, m DECIMAL(5, 2), b BOOLEAN, ts TIMESTAMP_LTZ(6)) PARTITIONED BY (d, m, b, ts)");
    String first = "PARTITION (d = '2024-05-01', m = 1.5, b = 'true', ts = '2024-05-01 10:00:00')";
    sql("INSERT INTO t %s VALUES (1)", first);
    sql("INSERT INTO t %s VALUES (2)", first.replace("10:00", "01:00"));

    sql("INSERT OVERWRITE t %s SELECT id FROM t WHERE id > 5", first);

    assertThat(values("SELECT id FROM t")).containsExactly(2);
  }
}

package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.types.Row;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectorTableTest extends SqlTestBase {
  @BeforeEach
  void leaveTheIcebergCatalog() {
    sql("USE CATALOG default_catalog");
  }

  @Test
  void firstUseMakesTheTableWithItsPropertiesOnly() {
    sql(
        """
        CREATE TABLE t (id TINYINT, ts TIMESTAMP(3), twice AS id * 2, f STRING METADATA FROM '_file' VIRTUAL,
          WATERMARK FOR ts AS ts) DISTRIBUTED BY (id) INTO 2 BUCKETS WITH (%s, 'location'='%s',
          'partitioning'='day(ts)', 'format-version'='3', 'author'='sales', 'write-parallelism'='1',
          'use-dynamic-iceberg-sink'='false', 'jdbc.password'='hunter2', 'my.api-key'='hunter2')""",
        catalog(), folder.resolve("elsewhere"));
    TableIdentifier name = TableIdentifier.of("default_database", "t");
    assertThat(iceberg.tableExists(name)).isFalse();

    sql(
        "INSERT INTO t /*+ OPTIONS('compression-codec'='gzip') */ VALUES (CAST(7 AS TINYINT), TIMESTAMP '2024-05-01 10:00:00.123')");

    assertThat(sql("SELECT id, twice, CAST(ts AS STRING), f LIKE '%/elsewhere/%' FROM t"))
        .containsExactly(Row.of((byte) 7, 14, "2024-05-01 10:00:00.123", true));
    Table table = iceberg.loadTable(name);
    assertThat(table.spec())
        .isEqualTo(PartitionSpec.builderFor(table.schema()).day("ts").bucket("id", 2).build());
    assertThat(TableUtil.formatVersion(table)).isEqualTo(3);
    assertThat(table.properties().keySet())
        .filteredOn(key -> !key.startsWith("frazil.run."))
        .containsExactlyInAnyOrder("author", "write.parquet.compression-codec");
    sql("DROP TABLE t");
    assertThat(Reference.read(table)).hasSize(1);
  }

  @Test
  void declaredColumnsAreMatchedByNameAndChecked() {
    sql(
        "CREATE TABLE ice.db.t (a INT, b STRING, n INT, r ROW<x ARRAY<INT>, m MAP<STRING, TIMESTAMP(6)>, y INT>)");
    sql(
        "INSERT INTO ice.db.t VALUES (300, 'b', CAST(NULL AS INT), ROW(ARRAY[5], MAP['k', TIMESTAMP '1969-12-31 23:59:59.999999'], 6))");

    declare(
        "some", "b VARCHAR(1), r ROW<x ARRAY<TINYINT>, m MAP<STRING, TIMESTAMP(0)>>, a SMALLINT");
    assertThat(sql("SELECT * FROM `some`").toString())
        .isEqualTo("[+I[b, +I[[5], {k=1969-12-31T23:59:59}], 300]]");
    assertThat(sql("SELECT r.x FROM `some`")).containsExactly(Row.of((Object) new Byte[] {5}));

    declare("small", "a TINYINT, n INT NOT NULL");
    assertRefused("SELECT a FROM small").contains("Column a of table", "300, which is no TINYINT");
    assertRefused("SELECT n FROM small").contains("Column n of table", "holds a NULL");
    for (String columns : List.of("a STRING", "nope INT", "r ROW<y INT>")) {
      sql("DROP TABLE small");
      declare("small", columns);
      assertRefused("SELECT * FROM small").contains("never had it");
    }
  }

  @Test
  void aMetadataTableIsReadByItsDeclaredColumns() {
    String create =
        "CREATE TABLE %s WITH (%s, 'catalog-database'='db', 'catalog-table'='t$snapshots')";
    sql(create, "s (operation STRING, snapshot_id BIGINT)", catalog());
    assertRefused("SELECT * FROM s").contains("does not exist");
    sql("CREATE TABLE ice.db.t (id INT)");
    Table table = table("t");
    Reference.append(table, List.of(record(table, 1)));

    assertThat(sql("SELECT * FROM s"))
        .containsExactly(Row.of("append", table.currentSnapshot().snapshotId()));
    sql(create, "wrong (snapshot_id INT)", catalog());
    assertRefused("SELECT * FROM wrong").contains("has no column `snapshot_id` INT");
  }

  @Test
  void twoInsertsShareAJobAndPropertiesActOnATableThatExists() {
    sql("CREATE TABLE ice.db.t (id INT)");
    sql(
        "CREATE TABLE t (id INT) WITH (%s, 'catalog-database'='db', 'write.format.default'='orc')",
        catalog());
    // These tests have no engine for ORC.
    assertRefused("INSERT INTO t VALUES (0)").contains("Cannot write ORC");
    set("write-format", "parquet");

    sql("EXECUTE STATEMENT SET BEGIN INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); END");

    assertThat(Reference.read(table("t"))).hasSize(2);
  }

  @Test
  void likeAcrossCatalogsStandsForTheTableWithoutShowingSecrets() throws Exception {
    try (RestCatalogServer server =
        RestCatalogServer.start(Files.createDirectory(folder.resolve("rest")))
            .requireTokens(Duration.ofHours(1))) {
      createCatalog("c", server.properties());
      sql("CREATE DATABASE c.shop");
      sql("CREATE TABLE c.shop.t (id INT) WITH ('partitioning'='bucket(2, id)')");
      sql("CREATE TABLE mine (twice AS id * 2) LIKE c.shop.t");

      sql("INSERT INTO mine VALUES (4)");

      assertThat(sql("SELECT * FROM mine")).containsExactly(Row.of(4, 8));
      assertThat(server.backend().listTables(Namespace.of("shop"))).hasSize(1);
      String shown = text("SHOW CREATE TABLE mine");
      String insert = "INSERT INTO mine SELECT id FROM mine";
      assertThat(
              List.of(
                  shown, text("EXPLAIN " + insert), session.compilePlanSql(insert).asJsonString()))
          .noneMatch(text -> text.contains(RestCatalogServer.CLIENT_SECRET));

      sql(shown.replace("`mine`", "typed"));
      assertRefused("SELECT * FROM typed").contains("options of catalog c", "catalog-type");
      sql("CREATE TABLE whole WITH (%s) LIKE typed", optionList(server.properties()));
      assertThat(text("EXPLAIN SELECT * FROM whole"))
          .contains("whole")
          .doesNotContain(RestCatalogServer.CLIENT_SECRET);
      sql("CREATE TABLE part WITH ('io-impl'='a.B') LIKE mine");
      assertRefused("SELECT * FROM part").contains("[io-impl]", "Give all of them");
      sql("DROP TABLE c.shop.t");
      assertRefused("SELECT * FROM mine").contains("does not exist");
      sql("DROP CATALOG c");
    }
  }

  @Test
  void aPlanThatNamesItsTablesWritesThem() throws Exception {
    sql("CREATE TABLE ice.db.t (id INT)");
    set("table.plan.compile.catalog-objects", "IDENTIFIER");
    String plan = session.compilePlanSql("INSERT INTO ice.db.t VALUES (1)").asJsonString();

    session.executePlan(PlanReference.fromJsonString(plan)).await();

    assertThat(Reference.read(table("t"))).hasSize(1);
  }

  @Test
  void aTableWithoutANameNeedsItsTargetSpeltOut() {
    sql("CREATE TABLE ice.db.t (id INT)");
    TableDescriptor.Builder table =
        TableDescriptor.forConnector("iceberg")
            .schema(Schema.newBuilder().column("id", "INT").build())
            .option("catalog-name", "ice")
            .option("catalog-database", "db");
    SqliteCatalogs.properties(folder).forEach(table::option);

    assertFails(() -> session.from(table.build()).explain()).contains("catalog-table is missing");
    assertThat(session.from(table.option("catalog-table", "t").build()).explain()).contains("id");
  }

  @Test
  void badOptionIsRefusedWithoutShowingTheCredential() {
    String[][] cases = {
      {"'use-dynamic-iceberg-sink'='true'", "use-dynamic-iceberg-sink belongs to the dynamic sink"},
      {"'dynamic-record-generator-impl'='a.B'", "dynamic-record-generator-impl belongs"},
      {"'table.props.owner'='x'", "table.props.owner belongs"},
      {"'catalog-name'=' '", "catalog-name is missing"},
      {"'catalog-tabel'='x'", "Did you mean 'catalog-table'"},
      {"'write.upsert.enabeld'='true'", "Did you mean 'write.upsert.enabled'"},
      {"'catalog-type'='rest'", "both catalog-type and catalog-impl"},
      {"'partitioning'='day(id)'", "Option partitioning"},
      {"'src-catalog'='{hunter2'", "src-catalog is not as a catalog gives it"}
    };
    for (String[] bad : cases) {
      sql("CREATE TABLE t (id INT) WITH (%s, 'credential'='id:hunter2')", catalog());
      sql("ALTER TABLE t SET (%s)", bad[0]);
      for (String use : List.of("SELECT * FROM t", "INSERT OVERWRITE t VALUES (1)")) {
        assertRefused(use).contains("default_database.t", bad[1]).doesNotContain("hunter2");
      }
      sql("DROP TABLE t");
    }
    assertThat(iceberg.tableExists(TableIdentifier.of("default_database", "t"))).isFalse();
    assertRefused("CREATE TABLE ice.db.t (id INT) WITH (%s)", catalog())
        .contains("Leave out 'connector'");
  }

  private void declare(String name, String columns) {
    sql(
        "CREATE TABLE `%s` (%s) WITH (%s, 'catalog-database'='db', 'catalog-table'='t')",
        name, columns, catalog());
  }

  private String catalog() {
    return "'connector'='iceberg', 'catalog-name'='ice', "
        + optionList(SqliteCatalogs.properties(folder));
  }
}

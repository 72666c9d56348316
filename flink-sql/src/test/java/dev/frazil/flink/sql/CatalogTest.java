package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.types.Row;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest extends SqlTestBase {
  @Test
  void jdbcCatalogWorksWithItsDefaultFileIo() {
    Map<String, String> options = SqliteCatalogs.properties(folder);
    options.remove("catalog-impl");
    options.put("catalog-type", " JDBC");
    options.put("cache-enabled", "false");
    options.put("property-version", "1");
    createCatalog("c", options);
    writeAndRead();
  }

  @Test
  void hadoopCatalogWorks() {
    createCatalog(
        "c", Map.of("catalog-type", "hadoop", "warehouse", "file://" + folder.resolve("h")));
    writeAndRead();
    assertThat(folder.resolve("h/shop/t/metadata/version-hint.text")).exists();
  }

  @Test
  void restCatalogWorksAndKeepsItsCredentialToItself() throws Exception {
    try (RestCatalogServer server =
        RestCatalogServer.start(Files.createDirectory(folder.resolve("rest")))
            .requireTokens(Duration.ofHours(1))) {
      Map<String, String> options = server.properties();
      options.remove("catalog-impl");
      options.remove("type");
      options.put("catalog-type", "rest");
      createCatalog("c", options);
      writeAndRead();
      sql("ALTER TABLE c.shop.t SET ('format-version'='3', 'owner'='sales')");
      sql("ALTER TABLE c.shop.t ADD note STRING FIRST");

      String statement = "INSERT INTO c.shop.t SELECT * FROM c.shop.t";
      assertThat(
              List.of(
                  text("SHOW CREATE TABLE c.shop.t"),
                  text("EXPLAIN JSON_EXECUTION_PLAN " + statement),
                  session.compilePlanSql(statement).asJsonString(),
                  server
                      .backend()
                      .loadTable(TableIdentifier.of("shop", "t"))
                      .properties()
                      .toString()))
          .noneMatch(shown -> shown.contains(RestCatalogServer.CLIENT_SECRET))
          .allMatch(shown -> shown.contains("note") || shown.contains("sales"));
      sql("DROP CATALOG c");
    }
  }

  private void writeAndRead() {
    sql("CREATE DATABASE c.shop");
    sql("CREATE TABLE c.shop.t (id INT, name STRING) PARTITIONED BY (name)");
    sql("INSERT INTO c.shop.t VALUES (1, 'a'), (2, 'é b')");
    assertThat(sql("SELECT * FROM c.shop.t"))
        .containsExactlyInAnyOrder(Row.of(1, "a"), Row.of(2, "é b"));
    assertThat(values("SHOW TABLES IN c.shop")).containsExactly("t");
  }

  @ParameterizedTest
  @CsvSource({
    "catalog-type, jdbc, sets both catalog-type and catalog-impl",
    "cache.expiration-interval-ms, 0, cannot be 0",
    "cache-enabled, yes, cache-enabled cannot be 'yes'",
    "frazil.io.thread, 4, frazil.io.threads",
    "frazil.scan.engine, auto, does not apply to a catalog",
    "hive-conf-dir, conf, is no Hive catalog",
    "hadoop-conf-dir, conf, must be a folder that holds core-site.xml",
    "table-default.s3.secret-access-key, hunter2, is a secret",
    "clients, 0, clients must be at least 1",
    "warehose, /tmp, Did you mean 'warehouse'"
  })
  void badOptionIsRefusedWithoutShowingTheCredential(String key, String value, String message) {
    Map<String, String> options = SqliteCatalogs.properties(folder);
    options.put("credential", "id:hunter2");
    options.put(key, value);
    assertFails(() -> createCatalog("c", options))
        .contains("catalog c", message)
        .doesNotContain("hunter2");
  }

  @Test
  void baseNamespaceHoldsTheDatabases() {
    Map<String, String> options = SqliteCatalogs.properties(folder);
    options.put("base-namespace", " org . team ");
    options.put("default-database", "main");
    createCatalog("c", options);
    sql("USE CATALOG c");
    assertThat(values("SHOW CURRENT DATABASE")).containsExactly("main");
    assertThat(values("SHOW DATABASES")).isEmpty();

    sql("CREATE DATABASE main");
    sql("CREATE TABLE t (id INT)");

    assertThat(values("SHOW DATABASES")).containsExactly("main");
    assertThat(folder.resolve("warehouse/org/team/main/t/metadata")).isDirectory();
  }

  @Test
  void databaseIsANamespaceWithProperties() {
    sql("CREATE DATABASE shop COMMENT 'the shop' WITH ('a'='1', 'b'='2')");
    sql("CREATE DATABASE IF NOT EXISTS shop");
    sql("ALTER DATABASE shop SET ('b'='3')");
    assertThat(iceberg.loadNamespaceMetadata(Namespace.of("shop")))
        .containsAllEntriesOf(Map.of("a", "1", "b", "3", "comment", "the shop"));
    assertRefused("CREATE DATABASE shop").contains("already exists");

    sql("CREATE TABLE shop.t (id INT)");
    assertRefused("DROP DATABASE shop").contains("not empty");
    assertRefused("DROP DATABASE shop CASCADE").contains("Drop its tables first");
    sql("DROP TABLE shop.t");
    sql("DROP DATABASE shop");
    sql("DROP DATABASE IF EXISTS shop");
    assertThat(values("SHOW DATABASES")).containsExactly("db");
    assertRefused("DROP DATABASE shop").contains("does not exist");
  }

  @Test
  void cacheSeesWhatOthersDo() {
    sql("CREATE TABLE t (id INT)");
    table("t").updateSchema().addColumn("name", Types.StringType.get()).commit();
    assertThat(values("DESCRIBE t")).containsExactly("id", "name");

    iceberg.dropTable(identifier("t"));
    Table again =
        iceberg.createTable(
            identifier("t"), new Schema(Types.NestedField.optional(1, "x", Types.LongType.get())));
    Reference.append(again, List.of(record(again, 7L)));
    assertThat(values("SELECT x FROM t")).containsExactly(7L);

    iceberg.dropTable(identifier("t"));
    assertRefused("SELECT * FROM t").contains("not found");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CREATE VIEW v AS SELECT 1 | TEMPORARY view",
        "CREATE FUNCTION f AS 'a.B' | TEMPORARY function",
        "ALTER TABLE t DROP PARTITION (id = 1) | single partitions"
      })
  void whatIsNotSupportedIsRefused(String statement, String message) {
    sql("CREATE TABLE t (id INT) PARTITIONED BY (id)");
    assertRefused(statement).contains(message);
  }
}

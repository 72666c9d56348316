package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Options as people type them. */
class TypedOptionsTest extends SqlTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"%s", "%s/", "file://%s", "file:%s/", "  file://%s// "})
  void everySpellingOfAWarehouseIsTheSameFolder(String spelling) throws Exception {
    Path warehouse = folder.resolve("my lake");
    createCatalog(
        "typed",
        Map.of(
            "catalog-type",
            " JDBC ",
            "uri",
            " jdbc:sqlite:" + folder.resolve("typed.db") + " ",
            "warehouse",
            spelling.formatted(warehouse)));
    sql("CREATE DATABASE typed.db");
    sql("CREATE TABLE typed.db.t (id INT)");
    sql("INSERT INTO typed.db.t VALUES (7)");

    assertThat(values("SELECT id FROM typed.db.t")).containsExactly(7);
    try (Stream<Path> files = Files.list(warehouse.resolve("db/t/data"))) {
      assertThat(files).hasSize(1);
    }
  }

  @Test
  void propertiesAreStoredAsOtherEnginesReadThem() {
    sql("CREATE TABLE t (id INT) WITH ('write.target-file-size-bytes'='128MB', 'team'=' A ')");
    sql("ALTER TABLE t SET ('commit.retry.max-wait-ms'='10 s', 'write.distribution-mode'='HASH')");

    assertThat(table("t").properties())
        .containsEntry("write.target-file-size-bytes", "134217728")
        .containsEntry("commit.retry.max-wait-ms", "10000")
        .containsEntry("write.distribution-mode", "hash")
        .containsEntry("team", " A ");
  }

  @Test
  void aNearMissIsRefusedWithTheRightSpelling() {
    assertRefused("CREATE TABLE t (id INT) WITH ('write.upsert.enabeld'='true')")
        .contains("Did you mean 'write.upsert.enabled'?");
    sql("CREATE TABLE t (id INT)");
    assertRefused("ALTER TABLE t SET ('write.upsert.enabeld'='true')")
        .contains("Did you mean 'write.upsert.enabled'?");
    assertFails(() -> createCatalog("other", Map.of("defualt-database", "db")))
        .contains("Did you mean 'default-database'?");
  }

  @Test
  void thePropertiesOfAColumnAreCheckedToo() {
    String metrics = "write.metadata.metrics.column.id";
    String fpp = "write.parquet.bloom-filter-fpp.column.id";
    sql("CREATE TABLE t (id INT) WITH ('%s'='Truncate (8)', '%s'=' 0.05')", metrics, fpp);
    assertThat(table("t").properties())
        .containsEntry(metrics, "truncate(8)")
        .containsEntry(fpp, "0.05");

    String set = "ALTER TABLE t SET ('%s'='%s')";
    assertRefused(set, metrics, "ful").contains(metrics + " cannot be 'ful'");
    assertRefused(set, fpp, "0,01").contains(fpp + " cannot be '0,01'");
    assertRefused(set, "write.parquet.bloom-filter-enabeld.column.id", "true")
        .contains("Did you mean 'write.parquet.bloom-filter-enabled.column.id'?");
  }

  @Test
  void aPointInTimeIsEpochMillisecondsOrIsoText() {
    sql("CREATE TABLE t (id INT)");
    sql("INSERT INTO t VALUES (1)");
    long first = table("t").currentSnapshot().timestampMillis();
    sql("INSERT INTO t VALUES (2)");

    for (Object time : List.of(first, Instant.ofEpochMilli(first))) {
      assertThat(values("SELECT id FROM t /*+ OPTIONS('as-of-timestamp'=' %s') */", time))
          .containsExactly(1);
    }
  }
}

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

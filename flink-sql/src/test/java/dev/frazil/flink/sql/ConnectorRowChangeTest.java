package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.catalog.SqliteCatalogs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes the rows of {@code t} through a table {@code c} with {@code 'connector'='iceberg'}. */
class ConnectorRowChangeTest extends RowChangeTestBase {
  @BeforeEach
  void fillTable() {
    sql("CREATE TABLE t (id INT NOT NULL, v STRING) WITH ('format-version'='3')");
    append("t", row(1, "a"), row(2, "b"), row(3, "c"));
    append("t", row(10, "x"));
    sql("USE CATALOG default_catalog");
  }

  private void declare(String columns) {
    sql("DROP TEMPORARY TABLE IF EXISTS c");
    sql("CREATE TEMPORARY TABLE c (%s) WITH (%s)", columns, options());
  }

  private String options() {
    return "'connector'='iceberg', 'catalog-name'='ice', 'catalog-database'='db', 'catalog-table'='t', "
        + optionList(SqliteCatalogs.properties(folder));
  }

  @Test
  void deletesUpdatesAndTruncates() {
    declare("v STRING, id INT NOT NULL");

    assertThat(runsJob("DELETE FROM c WHERE id >= 10")).isFalse();
    assertThat(values("SELECT id FROM c")).containsExactlyInAnyOrder(1, 2, 3);
    sql("UPDATE c SET v = 'B' WHERE id = 2");
    sql("DELETE FROM c WHERE id + 1 NOT IN (SELECT id FROM c)");
    assertRows("t").containsExactlyInAnyOrder("1 a", "2 B");

    sql("TRUNCATE TABLE c");
    assertRows("t").isEmpty();
  }

  @Test
  void aQueryAfterARefusedStatementReadsThePresentRows() {
    declare("id INT NOT NULL");

    assertRefused("UPDATE c SET id = 1.5e0").contains("Incompatible types");
    append("t", row(11, "y"));

    assertThat(values("SELECT id FROM c")).containsExactlyInAnyOrder(1, 2, 3, 10, 11);
  }

  @Test
  void computedColumnsNeedTheRowsAddress() {
    declare("id INT NOT NULL, twice AS id * 2, v STRING");
    String address =
        "_row_id BIGINT METADATA VIRTUAL, _file STRING METADATA VIRTUAL, _pos BIGINT METADATA VIRTUAL";
    assertRefused("UPDATE c SET v = 'B' WHERE twice = 4").contains(address);

    declare("id INT NOT NULL, twice AS id * 2, v STRING, " + address);
    sql("UPDATE c SET v = 'B' WHERE twice = 4");

    assertRows("t").containsExactlyInAnyOrder("1 a", "2 B", "3 c", "10 x");
  }

  @Test
  void refusesWhatItCannotDoRight() {
    declare("id INT NOT NULL");
    assertRefused("UPDATE c SET id = 5").contains("would lose the values of v");
    declare("id INT PRIMARY KEY NOT ENFORCED, v STRING");
    assertRefused("UPDATE c SET id = 5").contains("the Iceberg table does not have that key");
    sql("CREATE TABLE typo (id INT) WITH (%s, 'write.upsert.enabeld'='true')", options());
    assertRefused("TRUNCATE TABLE typo").contains("write.upsert.enabled");
    assertRefused("DELETE FROM typo").contains("write.upsert.enabled");
    set("table.rtas-ctas.atomicity-enabled", true);
    assertRefused("CREATE OR REPLACE TABLE d WITH (%s) AS SELECT * FROM c", options())
        .contains("cannot be created or replaced atomically");

    assertRows("t").containsExactlyInAnyOrder("1 a", "2 b", "3 c", "10 x");
  }
}

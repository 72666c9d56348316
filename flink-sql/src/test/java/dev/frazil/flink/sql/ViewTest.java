package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.catalog.SqliteCatalogs;
import java.util.Map;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.types.Row;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewTest extends SqlTestBase {
  @BeforeEach
  void makeRoomForViews() {
    iceberg.close();
    iceberg = SqliteCatalogs.open("ice", folder, Map.of("jdbc.schema-version", "V1"));
    openSession(EnvironmentSettings.inBatchMode());
    sql("CREATE TABLE t (id INT, name STRING)");
  }

  @Test
  void aViewKeepsTheTablesThatItsAuthorMeant() {
    sql("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    sql("CREATE DATABASE other");
    sql("CREATE TABLE other.t (id INT, name STRING)");
    sql("CREATE VIEW other.v (k, n) COMMENT 'large' AS SELECT id, name FROM t WHERE id > 1");
    sql("ALTER TABLE t ADD more INT FIRST");

    openSession(EnvironmentSettings.inBatchMode());
    sql("USE other");

    assertThat(sql("SELECT k, n FROM v")).containsExactly(Row.of(2, "b"));
    assertThat(values("SHOW VIEWS")).containsExactly("v");
    assertThat(values("SHOW TABLES")).containsExactly("t", "v");
    assertThat(text("SHOW CREATE VIEW v")).contains("COMMENT 'large'");
    View view = iceberg.loadView(TableIdentifier.of("other", "v"));
    assertThat(view.sqlFor("flink").dialect()).isEqualTo("flink");
    assertThat(view.schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("k", "n");
  }

  @Test
  void aViewIsReplacedRenamedAndDropped() {
    sql("CREATE VIEW v COMMENT 'kept' AS SELECT id FROM t");
    sql("CREATE VIEW IF NOT EXISTS v AS SELECT name FROM t");
    assertThat(values("DESCRIBE v")).containsExactly("id");

    sql("ALTER VIEW v AS SELECT name, id FROM t");
    sql("ALTER VIEW v RENAME TO w");
    assertThat(values("DESCRIBE w")).containsExactly("name", "id");
    assertThat(iceberg.loadView(identifier("w")).properties()).containsEntry("comment", "kept");

    assertRefused("CREATE VIEW w AS SELECT 1").contains("already exists");
    assertRefused("CREATE VIEW t AS SELECT 1").contains("already exists");
    assertRefused("CREATE TABLE w (id INT)").contains("already exists");
    assertRefused("ALTER VIEW w RENAME TO t").contains("already exists");
    assertRefused("CREATE VIEW x AS SELECT INTERVAL '1' DAY AS d").contains("Column d");
    assertRefused("DROP TABLE w").contains("does not exist");
    assertRefused("DROP VIEW t").contains("does not exist");
    sql("DROP TABLE t");
    sql("USE CATALOG default_catalog");
    assertRefused("DROP DATABASE ice.db").contains("not empty");

    sql("DROP VIEW ice.db.w");
    sql("DROP VIEW IF EXISTS ice.db.w");
    assertThat(iceberg.listViews(Namespace.of("db"))).isEmpty();
  }

  @Test
  void aViewThatFlinkWouldMisreadIsRefused() {
    view("plain", "db").withQuery("flink", "SELECT id FROM t").create();
    view("spark", "db").withQuery("spark", "SELECT id FROM t").create();
    view("away", "other").withQuery("flink", "SELECT id FROM t").create();

    assertThat(text("EXPLAIN SELECT * FROM plain")).contains("ice, db, t");
    assertRefused("SELECT * FROM spark").contains("ice.db.spark", "dialect flink");
    assertRefused("SELECT * FROM away").contains("ice.db.away", "ice.other");
  }

  private ViewBuilder view(String name, String defaultNamespace) {
    return iceberg
        .buildView(identifier(name))
        .withSchema(new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())))
        .withDefaultNamespace(Namespace.of(defaultNamespace));
  }
}

package dev.frazil.flink.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableDefinitionTest extends SqlTestBase {
  @Test
  void createStoresColumnsKeyPartitionsAndProperties() {
    sql(
        """
        CREATE TABLE t (id BIGINT COMMENT 'the key', `a.b` VARCHAR(5) NOT NULL, n TINYINT,
          PRIMARY KEY (id, `a.b`) NOT ENFORCED) COMMENT 'orders' PARTITIONED BY (`a.b`)
        WITH ('format-version'='3', 'owner'='sales', 'location'='%s')""",
        folder.resolve("elsewhere"));

    Table table = table("t");
    assertThat(table.schema().columns())
        .containsExactly(
            required(1, "id", Types.LongType.get(), "the key"),
            required(2, "a.b", Types.StringType.get()),
            optional(3, "n", Types.IntegerType.get()));
    assertThat(table.schema().identifierFieldIds()).containsExactlyInAnyOrder(1, 2);
    assertThat(table.spec())
        .isEqualTo(PartitionSpec.builderFor(table.schema()).identity("a.b").build());
    assertThat(table.properties())
        .containsAllEntriesOf(Map.of("owner", "sales", "comment", "orders"))
        .doesNotContainKey("location");
    assertThat(table.location()).isEqualTo(folder.resolve("elsewhere").toString());
    assertThat(TableUtil.formatVersion(table)).isEqualTo(3);

    String shown = text("SHOW CREATE TABLE t");
    sql("DROP TABLE t");
    sql(shown);
    assertThat(text("SHOW CREATE TABLE t"))
        .isEqualTo(shown)
        .contains("'orders'", "'the key'", "PRIMARY KEY", "PARTITIONED BY");
  }

  @Test
  void likeCopiesTheDefinitionButNoCommitRecordsOrSecrets() {
    sql(
        "CREATE TABLE t (id INT, ts TIMESTAMP(9)) COMMENT 'c' PARTITIONED BY (id) WITH ('format-version'='3', 'owner'='x')");
    sql("INSERT INTO t (id) VALUES (1)");
    table("t")
        .updateProperties()
        .set("s3.secret-access-key", "hunter2")
        .set("uri", "jdbc:postgresql://db/lake?user=u&password=hunter2")
        .set("mirror", "https://u:hunter2@host/path")
        .set("connector", "iceberg")
        .set("catalog-name", "custom")
        .set("vendor.client-secret", "hunter2")
        .commit();
    List<String> records =
        table("t").properties().keySet().stream().filter(key -> key.startsWith("frazil.")).toList();
    assertThat(records).isNotEmpty();

    sql("CREATE TABLE u LIKE t");

    assertThat(table("u").schema().asStruct()).isEqualTo(table("t").schema().asStruct());
    assertThat(table("u").spec()).isEqualTo(table("t").spec());
    assertThat(table("u").properties())
        .containsOnlyKeys("owner", "comment", "write.parquet.compression-codec");
    assertThat(text("SHOW CREATE TABLE t")).doesNotContain("hunter2", "frazil.");
    assertRefused("ALTER TABLE t RESET ('%s')", records.get(0)).contains("cannot be reset");
    assertRefused("ALTER TABLE t SET ('%s'='1')", records.get(0)).contains(records.get(0));
    sql("ALTER TABLE t SET ('owner'='y')");
    assertThat(table("t").properties()).containsKeys(records.get(0));
  }

  @Test
  void aRelativeLocationIsResolvedOnce() {
    Path relative = Path.of("").toAbsolutePath().relativize(folder);

    sql("CREATE TABLE t (id INT) WITH ('location'='%s/first')", relative);
    assertThat(table("t").location()).isEqualTo(folder + "/first");
    sql("ALTER TABLE t SET ('location'=' %s/second ')", relative);
    assertThat(table("t").location()).isEqualTo(folder + "/second");
  }

  @Test
  void createTableAsSelectFillsTheTable() {
    sql(
        "CREATE TABLE t WITH ('location'='%s/', 'owner'='x') AS SELECT CAST(7 AS TINYINT) AS n, 'abc' AS s, TIMESTAMP '2024-01-01 01:02:03.456' AS ts",
        folder.resolve("made"));
    assertThat(sql("SELECT n, s, CAST(ts AS STRING) FROM t"))
        .containsExactly(Row.of(7, "abc", "2024-01-01 01:02:03.456000"));
  }

  @Test
  void alterEvolvesColumnsByFieldId() {
    sql("CREATE TABLE t (id INT NOT NULL, n INT NOT NULL, `old` STRING, gone STRING)");
    Reference.append(table("t"), List.of(record(table("t"), 1, 2, "kept", "lost")));

    sql("ALTER TABLE t RENAME `old` TO name");
    sql("ALTER TABLE t DROP gone");
    sql(
        "ALTER TABLE t ADD (gone STRING COMMENT 'again' FIRST, `x.y` ROW<a INT> AFTER gone, z DATE)");
    sql("ALTER TABLE t MODIFY n BIGINT COMMENT 'wide' AFTER name");
    sql("ALTER TABLE t ADD PRIMARY KEY (id) NOT ENFORCED");

    assertThat(values("DESCRIBE t")).containsExactly("gone", "x.y", "id", "name", "n", "z");
    assertThat(table("t").schema().findField("n"))
        .isEqualTo(optional(2, "n", Types.LongType.get(), "wide"));
    assertThat(table("t").schema().identifierFieldNames()).containsExactly("id");
    assertThat(sql("SELECT * FROM t")).containsExactly(Row.of(null, null, 1, "kept", 2L, null));
    sql("ALTER TABLE t DROP PRIMARY KEY");
    assertThat(table("t").schema().identifierFieldIds()).isEmpty();
  }

  @Test
  void alterEvolvesTheFieldsWithinAColumn() {
    sql(
        "CREATE TABLE t (r ROW<a INT, gone STRING, l ARRAY<ROW<x FLOAT>>>, m MAP<STRING, ROW<y INT>>)");
    sql("INSERT INTO t SELECT ROW(1, 'lost', ARRAY[ROW(CAST(0.5 AS FLOAT))]), MAP['k', ROW(2)]");

    table("t").updateSchema().updateColumnDoc("r.a", "kept").commit();
    sql("ALTER TABLE t MODIFY r ROW<l ARRAY<ROW<w DATE, x DOUBLE>>, a BIGINT>");
    sql("ALTER TABLE t MODIFY r ROW<l ARRAY<ROW<w DATE, x DOUBLE>>, gone STRING, a BIGINT>");
    sql("ALTER TABLE t MODIFY m MAP<STRING, ROW<y BIGINT, z STRING>> FIRST");

    assertThat(sql("SELECT * FROM t").toString())
        .isEqualTo("[+I[{k=+I[2, null]}, +I[[+I[null, 0.5]], null, 1]]]");
    assertThat(Stream.of("r.a", "r.l.x", "m.y").map(table("t").schema()::findType))
        .containsExactly(Types.LongType.get(), Types.DoubleType.get(), Types.LongType.get());
    assertThat(table("t").schema().findField("r.a").doc()).isEqualTo("kept");
    sql("ALTER TABLE t SET ('sort-order'='r.a')");
    assertRefused("ALTER TABLE t MODIFY r ROW<gone STRING>")
        .contains("r.a is in use", "sort-order");
    assertRefused("ALTER TABLE t MODIFY m MAP<INT, ROW<y BIGINT, z STRING>>").contains("m.key");
  }

  @Test
  void aStoredTypoCanBeResetAndAColumnMayBeNamedLikeASecret() {
    sql("CREATE TABLE t (token STRING) WITH ('write.metadata.metrics.column.token'='none')");
    table("t").updateProperties().set("write.upsert.enabeld", "true").commit();

    sql("ALTER TABLE t RESET ('write.upsert.enabeld')");

    assertThat(text("SHOW CREATE TABLE t")).contains("column.token").doesNotContain("enabeld");
  }

  @Test
  void alterSetsPropertiesAndRunsCommands() {
    sql("CREATE TABLE t (id INT) WITH ('a'='1', 'b'='2')");
    Table table = table("t");
    Reference.append(table, List.of(record(table, 1)));
    long first = table.currentSnapshot().snapshotId();
    Reference.append(table, List.of(record(table, 2)));
    long second = table.currentSnapshot().snapshotId();

    sql("ALTER TABLE t RESET ('a')");
    sql(
        "ALTER TABLE t SET ('b'='3', 'format-version'='3', 'location'='%s')",
        folder.resolve("moved"));
    sql("ALTER TABLE t SET ('current-snapshot-id'='%d')", first);
    assertThat(Reference.read(table)).hasSize(1);
    sql("ALTER TABLE t SET ('cherry-pick-snapshot-id'='%d')", second);

    assertThat(Reference.read(table)).hasSize(2);
    assertThat(table.properties())
        .containsEntry("b", "3")
        .containsOnlyKeys("b", "write.parquet.compression-codec");
    assertThat(table.location()).endsWith("moved");
    assertThat(TableUtil.formatVersion(table)).isEqualTo(3);
  }

  @Test
  void renameKeepsTheFilesAndDropDeletesThem() {
    sql("CREATE TABLE t (id INT)");
    sql("CREATE TABLE IF NOT EXISTS t (other STRING)");
    sql("CREATE TABLE taken (id INT)");
    DataFile file = Reference.append(table("t"), List.of(record(table("t"), 1))).get(0);
    assertRefused("ALTER TABLE t RENAME TO taken").contains("already exists");

    sql("ALTER TABLE t RENAME TO u");
    assertThat(values("SHOW TABLES")).containsExactly("taken", "u");
    assertThat(Reference.read(table("u"))).hasSize(1);

    Path path = Path.of(file.location().replaceFirst("^file:/*", "/"));
    assertThat(path).exists();
    sql("DROP TABLE u");
    sql("DROP TABLE IF EXISTS u");
    assertThat(path).doesNotExist();
  }

  @Test
  void hiddenPartitionsAreListedButAreNoPartitionKeys() {
    Schema schema =
        new Schema(
            optional(1, "id", Types.IntegerType.get()), optional(2, "day", Types.DateType.get()));
    iceberg.createTable(
        identifier("t"),
        schema,
        PartitionSpec.builderFor(schema).identity("id").month("day").build());
    sql(
        "INSERT INTO t VALUES (1, DATE '2024-05-02'), (1, DATE '2024-05-03'), (2, DATE '2024-06-01')");

    assertThat(values("SHOW PARTITIONS t"))
        .containsExactlyInAnyOrder("id=1/day_month=2024-05", "id=2/day_month=2024-06");
    assertThat(values("SHOW PARTITIONS t PARTITION (day_month = '2024-06')"))
        .containsExactly("id=2/day_month=2024-06");
    assertRefused("SHOW PARTITIONS t PARTITION (day_mnth = '2024-06')")
        .contains("no partition field day_mnth", "[day_month, id]");
    assertThat(text("SHOW CREATE TABLE t")).doesNotContain("PARTITIONED");
  }

  @Test
  void metadataColumnsAreStoredBesideTheSchema() {
    sql("CREATE TABLE t (f STRING METADATA FROM '_file' VIRTUAL COMMENT 'where', id INT)");
    sql("ALTER TABLE t ADD (_pos BIGINT METADATA VIRTUAL, name STRING AFTER f)");
    assertThat(values("DESCRIBE t")).containsExactly("f", "name", "id", "_pos");
    assertThat(table("t").schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("name", "id");
    assertThat(text("SHOW CREATE TABLE t"))
        .contains("METADATA FROM '_file' VIRTUAL COMMENT 'where'");

    sql("ALTER TABLE t DROP f");
    // Tables outlive releases, so these keys must stay readable.
    assertThat(table("t").properties())
        .isEqualTo(
            Map.of(
                "frazil.column.2.name", "_pos",
                "frazil.column.2.type", "BIGINT",
                "frazil.column.2.metadata", "_pos",
                "write.parquet.compression-codec", "zstd"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CREATE TABLE u (id INT) WITH ('connector'='datagen') | CREATE TEMPORARY TABLE",
        "CREATE TABLE u (id INT) WITH ('upsert-enabeld'='true') | Did you mean 'upsert-enabled'",
        "CREATE TABLE u (id INT) WITH ('s3.secret-access-key'='x') | is a secret",
        "CREATE TABLE u (id INT) WITH ('hadoop.fs.s3a.secret.key'='x') | is a secret",
        "CREATE TABLE u (id INT) WITH ('origin.password'='x') | is a secret",
        "ALTER TABLE t SET ('origin'='postgresql://me:hunter2@db/shop') | origin is a secret",
        "CREATE TABLE u (id INT) WITH ('use-dynamic-iceberg-sink'='true') | the dynamic sink",
        "CREATE TABLE u (id INT) WITH ('streaming'='ture') | streaming cannot be 'ture'",
        "ALTER TABLE t SET ('write-parallelism'='many') | write-parallelism cannot be 'many'",
        "CREATE TABLE u (id INT) WITH ('current-snapshot-id'='1') | is for ALTER TABLE",
        "ALTER TABLE t SET ('location'=' ') | location cannot be ' '",
        "ALTER TABLE t RESET ('write.upsert.enabeld') | Did you mean 'write.upsert.enabled'",
        "CREATE TABLE `../u` (id INT) | another folder",
        "CREATE TABLE u (x AS 1) | one physical column",
        "ALTER TABLE t DROP (id, r, l) | one physical column",
        "CREATE TABLE u (id INT, _file STRING METADATA) | must be METADATA VIRTUAL",
        "CREATE TABLE u (id INT, size INT METADATA VIRTUAL) | _file",
        "CREATE TABLE u (ts TIMESTAMP(9)) | 'format-version'='3'",
        "ALTER TABLE t ADD ts TIMESTAMP(9) | 'format-version'='3'",
        "ALTER TABLE t SET ('frazil.scan.engin'='auto') | Did you mean 'frazil.scan.engine'",
        "ALTER TABLE t SET ('a'='1', 'current-snapshot-id'='5') | unknown snapshot id",
        "ALTER TABLE t RESET ('format-version') | cannot be reset",
        "ALTER TABLE t ADD n INT NOT NULL | cannot be NOT NULL",
        "ALTER TABLE t MODIFY id BIGINT NOT NULL | cannot become NOT NULL",
        "ALTER TABLE t MODIFY id INT | long -> int",
        "ALTER TABLE t MODIFY r ROW<a STRING> | r.a: int -> string",
        "ALTER TABLE t MODIFY r ROW<b INT> | would lose a with its values",
        "ALTER TABLE t MODIFY l ARRAY<INT NOT NULL> | l.element cannot become NOT NULL",
        "ALTER TABLE t MODIFY r ARRAY<INT> | from STRUCT to LIST",
        "ALTER TABLE t ADD PRIMARY KEY (id) NOT ENFORCED | not a required field"
      })
  void badDefinitionIsRefusedAndChangesNothing(String statement, String message) {
    sql("CREATE TABLE t (id BIGINT, r ROW<a INT>, l ARRAY<INT>)");
    String before = text("SHOW CREATE TABLE t");

    assertRefused(statement).contains(" table ice.db.", message);

    assertThat(values("SHOW TABLES")).containsExactly("t");
    assertThat(text("SHOW CREATE TABLE t")).isEqualTo(before);
  }
}

package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.child.RunSql;
import dev.frazil.e2e.cluster.Program;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.JDBC;
import software.amazon.awssdk.services.s3.S3Client;

/** The built jar at work, with nothing beside it but Flink and the jars that the manual names. */
class BundleOnFlinkIT {
  private static final List<String> RELEASES = List.of("2.1.1", "2.2.1", "2.3.0");
  private static final List<String> CODECS = List.of("gzip", "snappy", "uncompressed", "zstd");

  /** Flink's releases plan these in ways of their own. They leave the ids 1 to 5 in each table. */
  private static final String CHANGES =
      """
      SET 'table.rtas-ctas.atomicity-enabled' = 'true';
      CREATE TABLE lake.db.plain AS SELECT id * 2 AS id FROM lake.db.copied;
      UPDATE lake.db.plain SET id = id / 2;
      DELETE FROM lake.db.plain WHERE id + 5 NOT IN (SELECT id FROM lake.db.plain);
      CREATE TABLE lake.db.keyed (name STRING);
      REPLACE TABLE lake.db.keyed (PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version' = '3')
        AS SELECT COALESCE(id, 0) AS id, name FROM lake.db.copied;
      ALTER TABLE lake.db.keyed ADD twice AS id * 2 FIRST;
      DELETE FROM lake.db.keyed WHERE twice < 12;
      UPDATE lake.db.keyed SET id = id - 5 WHERE twice > 0""";

  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("RELEASES")
  void writesAndReadsEveryCodecWithOnlyAJdbcDriver(String version) throws Exception {
    runTheScripts(version, Path.of(System.getProperty("java.home")));
  }

  @ParameterizedTest
  @FieldSource("RELEASES")
  @Tag("services")
  void doesTheSameOnTheNewestJdkThatFlinkSupports(String version) throws Exception {
    runTheScripts(version, Program.installed("FRAZIL_JDK21"));
  }

  private void runTheScripts(String version, Path javaHome) throws Exception {
    String catalog = Sql.createCatalog(SqliteCatalogs.properties(folder));
    Path streaming =
        script(
            catalog,
            "CREATE DATABASE lake.db",
            Sql.createIds(1000, 1_000_000),
            forEachCodec(
                "CREATE TABLE lake.db.CODEC (id BIGINT, name STRING)"
                    + " WITH ('write.parquet.compression-codec' = 'CODEC')",
                ";"),
            "CREATE TABLE lake.db.copied (id BIGINT, name STRING)",
            forEachCodec("INSERT INTO lake.db.CODEC SELECT * FROM ids", ";"));
    Path batch =
        script(
            catalog,
            "INSERT INTO lake.db.copied SELECT * FROM lake.db.zstd WHERE id <= 10",
            CHANGES,
            "SELECT codec, COUNT(*), SUM(id), MAX(name) FROM (%s) GROUP BY codec ORDER BY codec"
                .formatted(
                    forEachCodec("SELECT 'CODEC' codec, * FROM lake.db.CODEC", " UNION ALL ")));

    List<String> report =
        new FlinkJvm(folder, releaseOf(version), List.of(Build.BUNDLE, Build.jarOf(JDBC.class)))
            .on(javaHome)
            .run(RunSql.class, "streaming", streaming.toString(), "batch", batch.toString());

    List<String> expected = new ArrayList<>(List.of("Flink " + version, "no Hadoop"));
    CODECS.forEach(codec -> expected.add("+I[" + codec + ", 1000, 500500, größe 999]"));
    assertThat(report).isEqualTo(expected);
    try (JdbcCatalog judge = SqliteCatalogs.open(Sql.CATALOG, folder)) {
      assertThat(Ids.sortedIn(judge.loadTable(TableIdentifier.of("db", "copied"))))
          .isEqualTo(Ids.upTo(10));
      for (String changed : List.of("plain", "keyed")) {
        assertThat(Ids.sortedIn(judge.loadTable(TableIdentifier.of("db", changed))))
            .isEqualTo(Ids.upTo(5));
      }
      for (String codec : CODECS) {
        Table table = judge.loadTable(TableIdentifier.of("db", codec));
        assertThat(Ids.sortedIn(table)).isEqualTo(Ids.upTo(1000));
        assertThat(codecOfAFile(table)).isEqualToIgnoringCase(codec);
      }
    }
  }

  /** Flink 2.3 must take plain inserts and an aggregate into a keyed table with no ON CONFLICT. */
  @ParameterizedTest
  @ValueSource(strings = {"2.1.1", "2.3.0"})
  void upsertsByPositionWithOnlyAJdbcDriver(String version) throws Exception {
    String catalog = Sql.createCatalog(SqliteCatalogs.properties(folder));
    String upserts =
        """
        CREATE TABLE lake.db.vFORMAT (k INT, total BIGINT, PRIMARY KEY (k) NOT ENFORCED)
          WITH ('format-version' = 'FORMAT');
        INSERT INTO lake.db.vFORMAT VALUES (0, -1), (1, -1), (7, -1);
        INSERT INTO lake.db.vFORMAT SELECT k, SUM(id)
          FROM (SELECT CAST(MOD(id, 2) AS INT) k, id FROM ids) GROUP BY k""";
    Path streaming =
        script(
            catalog,
            "CREATE DATABASE lake.db",
            Sql.createIds(1000, 1000),
            upserts.replace("FORMAT", "2"),
            upserts.replace("FORMAT", "3"));
    Path batch =
        script(
            catalog,
            "INSERT INTO lake.db.v3 VALUES (7, 8)",
            "SELECT * FROM lake.db.v2 JOIN lake.db.v3 USING (k) ORDER BY k");

    List<String> report =
        new FlinkJvm(folder, releaseOf(version), List.of(Build.BUNDLE, Build.jarOf(JDBC.class)))
            .run(RunSql.class, "streaming", streaming.toString(), "batch", batch.toString());

    assertThat(report)
        .containsExactly(
            "Flink " + version,
            "no Hadoop",
            "+I[0, 250500, 250500]",
            "+I[1, 250000, 250000]",
            "+I[7, -1, 8]");
    try (JdbcCatalog judge = SqliteCatalogs.open(Sql.CATALOG, folder)) {
      for (String name : List.of("v2", "v3")) {
        Table table = judge.loadTable(TableIdentifier.of("db", name));
        assertThat(table.currentSnapshot().summary()).containsEntry("total-equality-deletes", "0");
        assertThat(Reference.read(table))
            .extracting(row -> row.get(0))
            .containsExactlyInAnyOrder(0, 1, 7);
      }
    }
  }

  @Test
  void icebergsEngineWritesAndReadsEachFormatBesideHadoop() throws Exception {
    List<String> statements = new ArrayList<>();
    statements.add(Sql.createCatalog(SqliteCatalogs.properties(folder)));
    statements.add("CREATE DATABASE lake.db");
    for (String format : List.of("avro", "orc", "parquet")) {
      statements.add(
          """
          CREATE TABLE lake.db.FORMAT (name STRING) WITH ('write.format.default' = 'FORMAT',
            'frazil.write.engine' = 'iceberg', 'frazil.scan.engine' = 'iceberg');
          INSERT INTO lake.db.FORMAT VALUES ('FORMAT');
          SELECT name FROM lake.db.FORMAT"""
              .replace("FORMAT", format));
    }
    List<Path> jars =
        List.of(
            Build.BUNDLE,
            Build.jarOf(JDBC.class),
            Build.jarOf(Configuration.class),
            Build.jarOf(WstxInputFactory.class));

    List<String> report =
        new FlinkJvm(folder, "2.1", jars)
            .run(RunSql.class, "batch", script(statements.toArray(String[]::new)).toString());

    assertThat(report)
        .containsExactly("Flink 2.1.1", "Hadoop", "+I[avro]", "+I[orc]", "+I[parquet]");
  }

  @Test
  @Tag("services")
  void worksOnRestAndS3WithOnlyTheAwsBundle() throws Exception {
    try (S3Lake lake = S3Lake.start(folder)) {
      Path script =
          script(
              Sql.createCatalog(lake.catalogOptions()),
              "CREATE TABLE lake.db.t (id BIGINT)",
              "INSERT INTO lake.db.t VALUES (1), (2), (3)",
              "SELECT id FROM lake.db.t ORDER BY id");

      List<String> report =
          new FlinkJvm(folder, "2.1", List.of(Build.BUNDLE, Build.jarOf(S3Client.class)))
              .run(RunSql.class, "batch", script.toString());

      assertThat(report).containsExactly("Flink 2.1.1", "no Hadoop", "+I[1]", "+I[2]", "+I[3]");
      assertThat(lake.proxy().requests("PUT", ".parquet")).isNotEmpty();
    }
  }

  private static String releaseOf(String version) {
    return version.substring(0, version.lastIndexOf('.'));
  }

  private Path script(String... statements) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "script", ".sql"), String.join(";\n", statements));
  }

  private static String forEachCodec(String template, String separator) {
    return CODECS.stream()
        .map(codec -> template.replace("CODEC", codec))
        .collect(Collectors.joining(separator));
  }

  private static String codecOfAFile(Table table) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      Path file = Path.of(tasks.iterator().next().file().location().replaceFirst("^file:", ""));
      try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
        return reader.getRowGroups().get(0).getColumns().get(0).getCodec().name();
      }
    }
  }
}

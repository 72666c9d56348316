package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.e2e.child.RoutedOnlyFileIO;
import dev.frazil.e2e.child.RunSql;
import dev.frazil.e2e.cluster.Program;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.s3.S3Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** The built jar on the catalogs that need a server of their own. */
class CatalogTypesIT {
  private static final String HIVE_MODULE = "e2e-tests/hive-metastore";

  /** Catalog lake has the default FileIO, and catalog routed one that insists on the runtime. */
  private static final String STATEMENTS =
      """
      CREATE DATABASE lake.db;
      USE lake.db;
      CREATE TABLE old_name (id BIGINT, name STRING) PARTITIONED BY (name);
      ALTER TABLE old_name RENAME TO t;
      INSERT INTO t VALUES (1, 'a'), (2, 'größe');
      CALL sys.create_tag('db.t', 'first');
      ALTER TABLE t ADD note STRING;
      INSERT INTO t VALUES (3, 'a', 'late');
      CALL sys.rewrite_data_files(`table` => 'db.t', options => 'min-input-files=2', `where` => 'name = ''a''');
      CREATE DATABASE routed.other;
      CREATE TABLE routed.other.copied AS SELECT * FROM t;
      SELECT CAST(id AS STRING), name, note FROM routed.other.copied
        UNION ALL SELECT 'refs', MIN(name), MAX(name) FROM `t$refs`
        UNION ALL SELECT 'files', CAST(COUNT(*) AS STRING), '' FROM `t$files`
        UNION ALL SELECT 'then', MAX(name), '' FROM t FOR SYSTEM_TIME AS OF TIMESTAMP '2999-01-01 00:00:00'
        UNION ALL SELECT 'lookup', t.name, t.note
          FROM (SELECT k, PROCTIME() pt FROM (VALUES (CAST(3 AS BIGINT)), (4)) v(k)) p
          JOIN t FOR SYSTEM_TIME AS OF p.pt ON k = t.id;
      DROP TABLE t
      """;

  private static final List<String> ROWS =
      List.of(
          "+I[1, a, null]",
          "+I[2, größe, null]",
          "+I[3, a, late]",
          "+I[refs, first, main]",
          "+I[files, 2, ]",
          "+I[then, größe, ]",
          "+I[lookup, a, late]");

  @TempDir Path folder;

  @Test
  void hive() throws Exception {
    List<Path> jars = Build.listed(HIVE_MODULE);
    int port = Program.freePort();
    String uri = "thrift://127.0.0.1:" + port;
    Path warehouse = folder.resolve("warehouse");
    Files.writeString(
        folder.resolve("hive-site.xml"),
        """
        <configuration>
          <property><name>hive.metastore.uris</name><value>%s</value></property>
          <property><name>hive.metastore.warehouse.dir</name><value>file://%s</value></property>
        </configuration>"""
            .formatted(uri, warehouse));
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-cp",
            ChildJvm.join(jars)
                + File.pathSeparator
                + Build.ROOT.resolve(HIVE_MODULE + "/target/classes"),
            "dev.frazil.e2e.hive.LoopbackMetastore",
            String.valueOf(port),
            "file://" + folder.resolve("default"));
    try (Program metastore = Program.start(folder, Map.of(), command)) {
      awaitOutput(metastore, "Listening");
      List<String> report =
          run(
              "2.1",
              Map.of("hive-conf-dir", folder.toString(), "clients", "1"),
              Map.of("catalog-type", "HIVE", "uri", uri),
              jars.stream()
                  .filter(
                      jar ->
                          jar.getFileName()
                              .toString()
                              .matches("(hive-exec|commons-logging|hadoop-client)-.*"))
                  .toList());
      assertThat(report.get(1)).isEqualTo("Hadoop");
    }
    assertThat(warehouse.resolve("db.db")).isDirectory();
  }

  /** Moto stands in for Glue. */
  @Test
  @Tag("services")
  void glueWithNoHadoopOnTheNewestFlink() throws Exception {
    int port = Program.freePort();
    List<String> command =
        List.of(Program.installed("FRAZIL_MOTO").toString(), "-H", "127.0.0.1", "-p", "" + port);
    try (Program moto = Program.start(folder, Map.of(), command)) {
      awaitOutput(moto, "Running on");
      Map<String, String> glue =
          new HashMap<>(S3Server.addressProperties(S3Server.shared().endpoint()));
      glue.put("catalog-type", "glue");
      glue.put("glue.endpoint", "http://127.0.0.1:" + port);
      glue.put(
          "client.credentials-provider",
          "software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider");
      Map<String, String> lake = new HashMap<>(glue);
      lake.put("warehouse", S3Server.shared().newBucket());

      List<String> report = run("2.3", lake, glue, List.of(Build.jarOf(S3Client.class)));

      assertThat(report.get(1)).isEqualTo("no Hadoop");
    }
  }

  private List<String> run(
      String release, Map<String, String> lake, Map<String, String> other, List<Path> jars)
      throws Exception {
    Map<String, String> routed = new HashMap<>(other);
    routed.put("warehouse", "file://" + folder.resolve("routed"));
    routed.put("io-impl", RoutedOnlyFileIO.class.getName());
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            String.join(
                ";\n",
                Sql.createCatalog(lake),
                Sql.createCatalog(routed).replaceFirst(Sql.CATALOG, "routed"),
                STATEMENTS));
    List<Path> lib = new ArrayList<>(List.of(Build.BUNDLE));
    lib.addAll(jars);
    List<String> report =
        new FlinkJvm(folder, release, lib)
            .options(
                "-Daws.accessKeyId=" + S3Server.ACCESS_KEY,
                "-Daws.secretAccessKey=" + S3Server.SECRET_KEY)
            .run(RunSql.class, "batch", script.toString());
    assertThat(report.subList(2, report.size())).containsExactlyInAnyOrderElementsOf(ROWS);
    return report;
  }

  private static void awaitOutput(Program server, String text) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              server.requireAlive();
              return server.output().contains(text);
            });
  }
}

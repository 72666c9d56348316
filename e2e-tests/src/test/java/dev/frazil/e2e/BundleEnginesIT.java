package dev.frazil.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.child.RunFailingSql;
import dev.frazil.e2e.plugin.PositionsEngine;
import dev.frazil.engine.ScanEngine;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.sqlite.JDBC;

/**
 * The choice of scan engines from the built jar. It runs on the newest Flink, since the readers
 * that the jar takes from flink-parquet were built for the oldest.
 */
class BundleEnginesIT {
  private static final List<String> ENGINES = List.of("vectorized", "iceberg", "flink-parquet");

  private static List<String> report;

  @BeforeAll
  static void queryOneTableWithEachEngine(@TempDir Path folder) throws Exception {
    String catalog = Sql.createCatalog(SqliteCatalogs.properties(folder));
    String queries =
        """
        %s;
        CREATE DATABASE lake.db;
        CREATE TABLE lake.db.t (id BIGINT, name STRING, price DECIMAL(30, 2))
          WITH ('frazil.scan.engine' = 'positions');
        INSERT INTO lake.db.t VALUES (7, 'größe', -1.25);
        SELECT 'by property', * FROM lake.db.t UNION ALL %s"""
            .formatted(
                catalog,
                ENGINES.stream()
                    .map(BundleEnginesIT::selectWith)
                    .collect(Collectors.joining(" UNION ALL ")));
    List<Path> jars =
        List.of(
            Build.BUNDLE,
            pluginJar(folder.resolve("plugin.jar")),
            Build.jarOf(JDBC.class),
            Build.jarOf(Configuration.class),
            Build.jarOf(WstxInputFactory.class));

    report =
        new FlinkJvm(folder, "2.3", jars)
            .run(
                RunFailingSql.class,
                Files.writeString(folder.resolve("queries.sql"), queries).toString(),
                Files.writeString(folder.resolve("fails.sql"), catalog + ";" + selectWith("turbo"))
                    .toString());
  }

  @ParameterizedTest
  @FieldSource("ENGINES")
  void eachEngineReadsWhenAHintNamesIt(String engine) {
    assertThat(report).containsOnlyOnce("+I[%s, 7, größe, -1.25]".formatted(engine));
  }

  @Test
  void aTablePropertyChoosesAnEngineFromAnotherJar() {
    assertThat(report).containsOnlyOnce("+I[by property, 0, null, null]");
  }

  @Test
  void anUnknownNameListsTheKnownOnes() {
    assertThat(report)
        .last()
        .asString()
        .contains("'turbo'", "[vectorized, iceberg, flink-parquet, positions]");
  }

  @Test
  void theJarHoldsOnlyFlinksColumnReaders() throws IOException {
    try (ZipFile jar = new ZipFile(Build.BUNDLE.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .filteredOn(name -> name.contains("org/apache/flink/") && name.endsWith(".class"))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("org/apache/iceberg/shaded/"))
          .allMatch(
              name -> name.matches(".*/(reader/|ParquetDictionary|ParquetSchemaConverter).*"));
    }
  }

  private static String selectWith(String engine) {
    return "SELECT '%1$s', * FROM lake.db.t /*+ OPTIONS('frazil.scan.engine' = '%1$s') */"
        .formatted(engine);
  }

  private static Path pluginJar(Path jar) throws IOException {
    String directory = PositionsEngine.class.getPackageName().replace('.', '/');
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
        Stream<Path> classes = Files.list(Build.jarOf(PositionsEngine.class).resolve(directory))) {
      for (Path file : classes.toList()) {
        out.putNextEntry(new ZipEntry(directory + "/" + file.getFileName()));
        Files.copy(file, out);
      }
      out.putNextEntry(new ZipEntry("META-INF/services/" + ScanEngine.class.getName()));
      out.write(PositionsEngine.class.getName().getBytes(UTF_8));
    }
    return jar;
  }
}

package dev.frazil.io;

import static dev.frazil.io.TestFiles.serializedCopy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs in a class loader with no Hadoop, no AWS client and no JDBC driver. */
class WithoutHadoopTest {
  @AutoClose private static URLClassLoader connector;

  /** Stands for a job's own jars, and holds the driver. */
  @AutoClose private static URLClassLoader job;

  @TempDir private Path folder;

  @BeforeAll
  static void buildClassLoaders() throws IOException {
    // DriverManager looks for drivers once, in the class loader of whoever asks first.
    DriverManager.getDrivers();
    connector =
        new URLClassLoader(
            classPath(name -> !name.matches("(hadoop-|iceberg-aws|sqlite-).*")),
            ClassLoader.getPlatformClassLoader());
    job = new URLClassLoader(classPath(name -> name.startsWith("sqlite-")), connector);
  }

  private static URL[] classPath(Predicate<String> names) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (names.test(new File(entry).getName())) {
        urls.add(new File(entry).toURI().toURL());
      }
    }
    return urls.toArray(URL[]::new);
  }

  /** Uses a catalog, and returns the outcome as text. */
  public static final class Session implements Function<Map<String, String>, String> {
    @Override
    public String apply(Map<String, String> properties) {
      try (IoRuntime runtime = IoRuntime.shared(IoSettings.defaults())) {
        Catalog catalog = BoundCatalogs.load("c", properties, null, runtime);
        try (Closeable closing = (Closeable) catalog) {
          Table table = TestTables.create(catalog);
          TestTables.append(table);
          String metadata =
              ((HasTableOperations) table).operations().current().metadataFileLocation();
          FileIO copy = (FileIO) serializedCopy(table.io());
          return "files=%d exists=%s"
              .formatted(
                  TestTables.countFiles(BoundCatalogs.loadTable(metadata, null, runtime)),
                  copy.newInputFile(metadata).exists());
        }
      } catch (IOException | ClassNotFoundException | IllegalArgumentException e) {
        return e.toString();
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static String run(ClassLoader context, Map<String, String> properties) throws Exception {
    assertThatThrownBy(() -> context.loadClass(Configuration.class.getName()))
        .isInstanceOf(ClassNotFoundException.class);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(context);
    try {
      Object session = connector.loadClass(Session.class.getName()).getConstructor().newInstance();
      return ((Function<Map<String, String>, String>) session).apply(properties);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void jdbcCatalogFindsTheDriverInTheJobsJars() throws Exception {
    Map<String, String> properties = SqliteCatalogs.properties(folder);

    assertThat(run(connector, properties)).contains("no JDBC driver", "jdbc:sqlite:");
    assertThat(run(job, properties)).isEqualTo("files=1 exists=true");
  }

  @Test
  void restCatalogWorks() throws Exception {
    try (RestCatalogServer server = RestCatalogServer.start(folder)) {
      assertThat(run(connector, server.properties())).isEqualTo("files=1 exists=true");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "catalog-impl, org.apache.iceberg.hadoop.HadoopCatalog, hadoop-client-api",
    "catalog-impl, org.apache.iceberg.hive.HiveCatalog, hadoop-client-api",
    "catalog-impl, org.apache.iceberg.aws.glue.GlueCatalog, iceberg-aws-bundle",
    "io-impl, org.apache.iceberg.hadoop.HadoopFileIO, hadoop-client-api",
    "warehouse, hdfs://127.0.0.1:1/warehouse, hadoop-client-api",
    "warehouse, s3://bucket/warehouse, iceberg-aws-bundle",
    "warehouse, gs://bucket/warehouse, iceberg-gcp-bundle",
    "warehouse, abfss://container@account/warehouse, iceberg-azure-bundle"
  })
  void whatNeedsAnotherJarNamesIt(String key, String value, String jar) throws Exception {
    Map<String, String> properties = SqliteCatalogs.properties(folder);
    properties.put(key, value);

    assertThat(run(job, properties)).contains("Add " + jar);
  }
}

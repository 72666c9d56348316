package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

class BundleContentIT {
  private static final String SERVICES = "META-INF/services/";
  private static final List<String> OWN_PACKAGES =
      List.of("dev.frazil.", "org.apache.iceberg.", "org.projectnessie.", "com.github.luben.zstd.");

  @AutoClose final ZipFile jar = new ZipFile(Build.BUNDLE.toFile());
  private final Set<String> classes =
      jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .collect(Collectors.toSet());

  BundleContentIT() throws IOException {}

  @Test
  void holdsNoClassThatCouldClashWithFlinkOrAUser() {
    assertThat(classes)
        .filteredOn(name -> OWN_PACKAGES.stream().noneMatch(name::startsWith))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"org.apache.hadoop.", "slf4j", "log4j", "sqlite", "iceberg.flink.", ".testing."})
  void leavesOut(String part) {
    assertThat(classes).filteredOn(name -> name.contains(part)).isEmpty();
  }

  @Test
  void keepsTheNamesThatUsersGiveInOptions() {
    assertThat(classes)
        .contains(
            "org.apache.iceberg.aws.glue.GlueCatalog",
            "org.apache.iceberg.aws.s3.S3FileIO",
            "org.apache.iceberg.azure.adlsv2.ADLSFileIO",
            "org.apache.iceberg.gcp.gcs.GCSFileIO",
            "org.apache.iceberg.hadoop.HadoopCatalog",
            "org.apache.iceberg.hive.HiveCatalog",
            "org.apache.iceberg.jdbc.JdbcCatalog",
            "org.apache.iceberg.nessie.NessieCatalog",
            "org.apache.iceberg.rest.RESTCatalog");
  }

  @Test
  void everyServiceFileNamesClassesThatAreThere() throws IOException {
    List<? extends ZipEntry> files =
        jar.stream().filter(e -> e.getName().startsWith(SERVICES) && !e.isDirectory()).toList();

    assertThat(files)
        .extracting(file -> file.getName().substring(SERVICES.length()))
        .contains("org.apache.flink.table.factories.Factory")
        .anyMatch(name -> name.startsWith("dev.frazil.engine."));
    for (ZipEntry file : files) {
      List<String> providers =
          new String(jar.getInputStream(file).readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .map(line -> line.replaceFirst("#.*", "").strip())
              .filter(line -> !line.isEmpty())
              .toList();
      assertThat(providers).as(file.getName()).allMatch(classes::contains);
    }
  }

  @Test
  void icebergsStaticPoolsEndTheirIdleThreads() throws Exception {
    URL[] jars = {Build.BUNDLE.toUri().toURL(), Build.jarOf(Logger.class).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Class<?> pools = loader.loadClass("org.apache.iceberg.util.ThreadPools");
      for (String name : List.of("getWorkerPool", "authRefreshPool")) {
        ExecutorService pool = (ExecutorService) pools.getMethod(name).invoke(null);

        Thread worker = pool.submit(Thread::currentThread).get();

        Awaitility.await().until(() -> !worker.isAlive());
        assertThat(pool.submit(() -> "still works").get()).isEqualTo("still works");
      }
    }
  }
}

package dev.frazil.io;

import static dev.frazil.io.TestFiles.serializedCopy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import dev.frazil.testing.storage.StorageRule;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BoundCatalogsTest {
  @TempDir private Path folder;
  @AutoClose private final StorageProbe probe = StorageProbe.create();
  @AutoClose private RestCatalogServer server;
  private final AtomicInteger routedCalls = new AtomicInteger();

  @AutoClose
  private final IoRuntime counting =
      IoRuntime.on(
          task -> {
            routedCalls.incrementAndGet();
            task.run();
          },
          Runnable::run,
          IoSettings.defaults());

  /** A user's catalog that builds its FileIO from {@code io-impl}. */
  public static final class CustomCatalog extends JdbcCatalog {}

  private Map<String, String> properties(String kind) {
    Map<String, String> properties = SqliteCatalogs.properties(folder);
    if (kind.startsWith("rest")) {
      server = RestCatalogServer.start(folder);
      properties = server.properties();
    }
    switch (kind) {
      case "jdbc-impl", "rest-impl" -> assertThat(properties).containsKey("catalog-impl");
      case "custom" -> properties.put("catalog-impl", CustomCatalog.class.getName());
      case "memory" -> properties.put("catalog-impl", InMemoryCatalog.class.getName());
      default -> {
        properties.remove("catalog-impl");
        properties.put("type", kind);
      }
    }
    return properties;
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc", "jdbc-impl", "rest", "rest-impl", "hadoop", "custom"})
  void usersFileIORunsOnTheOneIoThread(String kind) throws IOException {
    Map<String, String> properties = properties(kind);
    properties.putAll(probe.properties());
    try (IoRuntime runtime = IoRuntime.shared(TestFiles.SMALLEST)) {
      Catalog catalog = BoundCatalogs.load("c", properties, null, runtime);
      TestTables.append(TestTables.create(catalog));
      Table loaded = catalog.loadTable(TestTables.NAME);
      TestTables.append(loaded);
      assertThat(TestTables.countFiles(loaded)).isEqualTo(2);
      loaded.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
      assertThat(loaded.io().properties()).containsAllEntriesOf(probe.properties());
      ((Closeable) catalog).close();
    }

    assertThat(probe.calls()).allMatch(call -> call.thread().startsWith("frazil-io-"));
    assertThat(probe.calls(Operation.READ, ".avro")).isNotEmpty();
    assertThat(probe.calls(Operation.WRITE, ".avro")).isNotEmpty();
    assertThat(probe.calls(Operation.DELETE, ".avro")).isNotEmpty();
    if (!kind.startsWith("rest")) {
      assertThat(probe.calls(Operation.READ, ".json")).isNotEmpty();
      assertThat(probe.calls(Operation.WRITE, ".json")).isNotEmpty();
    }
    assertThat(probe.openStreams()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc", "rest", "hadoop", "custom", "memory"})
  void everyWayToATableCarriesTheRuntime(String kind) throws IOException {
    Catalog catalog = BoundCatalogs.load("c", properties(kind), null, counting);
    assertBound(TestTables.create(catalog));
    assertBound(catalog.loadTable(TestTables.NAME));
    assertBound(catalog.loadTable(TableIdentifier.of("db", "t", "files")));
    assertBound(
        catalog
            .buildTable(TableIdentifier.of("db", "built"), TestTables.SCHEMA)
            .withProperty("k", "v")
            .create());

    TableIdentifier staged = TableIdentifier.of("db", "staged");
    List<Supplier<Transaction>> transactions =
        List.of(
            () -> catalog.newCreateTableTransaction(staged, TestTables.SCHEMA),
            () -> catalog.buildTable(staged, TestTables.SCHEMA).replaceTransaction(),
            () -> catalog.newReplaceTableTransaction(staged, TestTables.SCHEMA, true));
    // To replace a table, a REST client asks for views, which the test server lacks.
    for (Supplier<Transaction> start : transactions.subList(0, kind.equals("rest") ? 1 : 3)) {
      Transaction transaction = start.get();
      assertBound(transaction.table());
      TestTables.append(transaction.table());
      transaction.commitTransaction();
      assertThat(TestTables.countFiles(catalog.loadTable(staged))).isEqualTo(1);
    }
    assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of("db", "none")))
        .isInstanceOf(NoSuchTableException.class);
    assertThat(catalog instanceof ViewCatalog).isEqualTo(!kind.equals("hadoop"));
    ((Closeable) catalog).close();
  }

  private void assertBound(Table table) {
    InputFile none = table.io().newInputFile(table.location() + "/none");
    int before = routedCalls.get();
    assertThat(none.exists()).isFalse();
    assertThat(routedCalls).hasValue(before + 1);
  }

  @Test
  void catalogsAreTheRealOnes() throws IOException {
    Map<String, Class<?>> types =
        Map.of("jdbc", JdbcCatalog.class, "rest", RESTCatalog.class, "custom", CustomCatalog.class);
    for (Map.Entry<String, Class<?>> type : types.entrySet()) {
      try (Closeable catalog =
          (Closeable) BoundCatalogs.load("c", properties(type.getKey()), null, counting)) {
        assertThat(catalog).isInstanceOf(type.getValue());
      }
    }
  }

  /** Like some real ones, it looks at its credentials only while it initializes. */
  public static final class EagerFileIO extends InMemoryFileIO
      implements SupportsStorageCredentials {
    private List<StorageCredential> given = List.of();
    private List<StorageCredential> used = List.of();

    @Override
    public void setCredentials(List<StorageCredential> credentials) {
      given = credentials;
    }

    @Override
    public void initialize(Map<String, String> properties) {
      used = given;
    }

    @Override
    public List<StorageCredential> credentials() {
      return used;
    }
  }

  @Test
  void vendedCredentialsArriveBeforeTheFileIOInitializes() throws IOException {
    Map<String, String> properties = properties("rest");
    properties.put("io-impl", EagerFileIO.class.getName());
    server.vendCredentials(() -> Map.of("s3.access-key-id", "vended"));
    try (RESTCatalog catalog = (RESTCatalog) BoundCatalogs.load("c", properties, null, counting)) {
      Table table = TestTables.create(catalog);

      assertThat(((SupportsStorageCredentials) table.io()).credentials())
          .singleElement()
          .matches(credential -> credential.config().containsValue("vended"));
    }
  }

  @Test
  void deniedMetadataFailsTheLoadAtOnce() throws IOException {
    Map<String, String> properties = properties("jdbc");
    properties.putAll(probe.properties());
    try (JdbcCatalog catalog = (JdbcCatalog) BoundCatalogs.load("c", properties, null, counting)) {
      TestTables.create(catalog);
      StorageRule denial =
          probe
              .on(Operation.OPEN, "")
              .run(
                  call -> {
                    throw new AccessDeniedException("no");
                  });

      assertThatThrownBy(() -> catalog.loadTable(TestTables.NAME))
          .hasMessageContainingAll(".metadata.json", "access denied");
      assertThat(denial.hits()).isEqualTo(1);
    }
  }

  @Test
  void tableByLocation() throws IOException {
    String location = folder.resolve("t").toString();
    Table plain = new HadoopTables(new Configuration()).create(TestTables.SCHEMA, location);
    TestTables.append(plain);

    Table table = BoundCatalogs.loadTable(location, null, counting);
    assertBound(table);
    TestTables.append(table);
    plain.refresh();
    assertThat(TestTables.countFiles(plain)).isEqualTo(2);

    Table frozen = BoundCatalogs.loadTable(location + "/metadata/v2.metadata.json", null, counting);
    assertBound(frozen);
    assertThat(TestTables.countFiles(frozen)).isEqualTo(1);
    assertThat(
            BoundCatalogs.loadTable(location + "#snapshots", null, counting)
                .schema()
                .findField("committed_at"))
        .isNotNull();
    assertThatThrownBy(() -> BoundCatalogs.loadTable(location + "2", null, counting))
        .isInstanceOf(NoSuchTableException.class)
        .hasMessageContaining(location + "2");
  }

  @Test
  void serializedTableWorksWithoutTheRuntime() throws Exception {
    try (JdbcCatalog catalog =
        (JdbcCatalog) BoundCatalogs.load("c", properties("jdbc"), new Configuration(), counting)) {
      Table table = TestTables.create(catalog);
      TestTables.append(table);
      Table copy = (Table) serializedCopy(SerializableTable.copyOf(table));

      int before = routedCalls.get();
      assertThat(TestTables.countFiles(copy)).isEqualTo(1);
      assertThat(routedCalls).hasValue(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type | jbdc | 'jbdc' is unknown. Use one of [",
        "catalog-impl | a.B | not both",
        "uri | ' ' | 'uri' is missing",
        "warehouse | ' ' | 'warehouse' is missing",
        "uri | postgres://u:hunter2@db | must start like jdbc:",
        "uri | jdbc:nodb://db?password=hunter2 | starts with jdbc:nodb:. Add the database's driver jar",
        "uri | jdbc:sqlite:/no/such/folder/c.db?password=hunter2 | cannot connect to its database",
        "io-impl | com.example.Missing | com.example.Missing is not on the class path",
        "io-impl | java.lang.String | must name an Iceberg FileIO",
        "io-impl | org.apache.iceberg.gcp.gcs.GCSFileIO | Add iceberg-gcp-bundle",
        "type | nessie | NessieCatalog is not on the class path"
      },
      quoteCharacter = '"')
  void wrongSettingIsExplainedWithoutSecrets(String key, String value, String expected) {
    Map<String, String> properties = properties("jdbc");
    properties.put(key, value.replace("'", ""));

    assertThatThrownBy(() -> BoundCatalogs.load("c", properties, null, counting))
        .hasMessageContaining(expected)
        .satisfies(
            e -> {
              for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                assertThat(cause).hasMessageNotContaining("hunter2");
              }
            });
  }
}

package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.frazil.testing.Loopback;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import dev.frazil.testing.storage.StorageProbe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A batch session in the database {@code ice.db}, and Iceberg's own view of the same catalog. */
abstract class SqlTestBase {
  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder()
              .setConfiguration(clusterSettings())
              .setNumberSlotsPerTaskManager(4)
              .build());

  @TempDir Path folder;
  final StorageProbe storage = StorageProbe.create();
  TableEnvironment session;
  JdbcCatalog iceberg;
  private final List<TableEnvironment> sessions = new ArrayList<>();

  private static Configuration clusterSettings() {
    Configuration settings = Configuration.fromMap(Loopback.FLINK_SETTINGS);
    settings.setString("taskmanager.memory.managed.size", "512m");
    settings.setString("taskmanager.memory.network.min", "128m");
    settings.setString("taskmanager.memory.network.max", "128m");
    return settings;
  }

  @BeforeEach
  void openSession() {
    openSession(EnvironmentSettings.inBatchMode());
    iceberg = SqliteCatalogs.open("ice", folder);
  }

  void openSession(EnvironmentSettings mode) {
    session = TableEnvironment.create(mode);
    sessions.add(session);
    set("parallelism.default", "1");
    set("table.dml-sync", "true");
    set("restart-strategy.type", "none");
    set("table.local-time-zone", "UTC");
    set("execution.batch.adaptive.auto-parallelism.enabled", "false");
    Map<String, String> options = SqliteCatalogs.properties(folder);
    options.putAll(storage.properties());
    createCatalog("ice", options);
    sql("CREATE DATABASE IF NOT EXISTS ice.db");
    sql("USE ice.db");
  }

  @AfterEach
  void closeSessions() {
    for (TableEnvironment open : sessions) {
      for (String name : open.listCatalogs()) {
        open.getCatalog(name).ifPresent(Catalog::close);
      }
    }
    iceberg.close();
    storage.close();
  }

  void createCatalog(String name, Map<String, String> options) {
    sql("CREATE CATALOG %s WITH ('type'='iceberg', %s)", name, optionList(options));
  }

  static String optionList(Map<String, String> options) {
    return options.entrySet().stream()
        .map(option -> "'%s'='%s'".formatted(option.getKey(), option.getValue()))
        .collect(Collectors.joining(", "));
  }

  void set(String key, Object value) {
    session.getConfig().set(key, value.toString());
  }

  List<Row> sql(String statement, Object... arguments) {
    List<Row> rows = new ArrayList<>();
    String text = arguments.length == 0 ? statement : statement.formatted(arguments);
    CloseableIterator<Row> result = session.executeSql(text).collect();
    result.forEachRemaining(rows::add);
    return rows;
  }

  /** Returns the first column of a result. */
  List<Object> values(String query, Object... arguments) {
    return sql(query, arguments).stream().map(row -> row.getField(0)).toList();
  }

  String text(String statement) {
    return (String) values(statement).get(0);
  }

  /** Asserts on the messages of all causes of a statement's failure. */
  AbstractStringAssert<?> assertRefused(String statement, Object... arguments) {
    return assertFails(() -> sql(statement, arguments));
  }

  AbstractStringAssert<?> assertFails(Runnable action) {
    Throwable failure = catchThrowable(action::run);
    assertThat(failure).as("the failure").isNotNull();
    StringBuilder messages = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      messages.append(cause.getMessage()).append('\n');
    }
    return assertThat(messages.toString());
  }

  Table table(String name) {
    return iceberg.loadTable(identifier(name));
  }

  static TableIdentifier identifier(String name) {
    return TableIdentifier.of("db", name);
  }

  /** Returns how many data files were opened since the last call. */
  long dataFilesOpened() {
    long files =
        storage.calls(Operation.OPEN, ".parquet").stream()
            .map(StorageCall::path)
            .distinct()
            .count();
    storage.reset();
    return files;
  }

  static Record record(Table table, Object... values) {
    return record(table.schema().asStruct(), values);
  }

  static Record record(Types.StructType type, Object... values) {
    Record record = GenericRecord.create(type);
    for (int position = 0; position < values.length; position++) {
      record.set(position, values[position]);
    }
    return record;
  }
}

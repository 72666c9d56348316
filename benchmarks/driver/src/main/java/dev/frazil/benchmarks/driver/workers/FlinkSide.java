package dev.frazil.benchmarks.driver.workers;

import static java.util.stream.Collectors.joining;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** One side's Flink session, for rows of one schema. Every side is sent the same SQL. */
public final class FlinkSide implements Side {
  /** The name of the table in the worker's heap. */
  public static final String MEMORY = "in_memory";

  private final Worker worker;
  private final Schema schema;
  private int parallelism = FlinkWorker.PARALLELISM;

  public FlinkSide(Worker worker, Schema schema) {
    this.worker = worker;
    this.schema = schema;
    createTable("checksum", Map.of("connector", "checksum"));
    createTable("no_rows", Map.of("connector", "memory"));
    createTable(MEMORY, Map.of("connector", "memory"));
  }

  @Override
  public Worker worker() {
    return worker;
  }

  /** Uses no connector, so what a connector spends on loading and planning a table is counted. */
  @Override
  public Reply emptyJob() {
    return worker.run("INSERT INTO checksum SELECT * FROM no_rows");
  }

  public void createCatalog(String name, Map<String, String> properties) {
    worker.run("DROP CATALOG IF EXISTS " + name);
    worker.run(
        "CREATE CATALOG %s WITH ('type'='iceberg', %s)".formatted(name, options(properties)));
  }

  /** Declares a folder of Parquet files as a table of Flink's filesystem connector. */
  public void createFiles(String name, Path folder) {
    createTable(
        name,
        Map.of(
            "connector", "filesystem",
            "format", "parquet",
            "parquet.compression", "zstd",
            "path", folder.toUri().toString()));
  }

  public void set(String key, String value) {
    worker.run(FlinkWorker.SET + key + "=" + value);
  }

  public void setParallelism(int subtasks) {
    parallelism = subtasks;
    set("parallelism.default", Integer.toString(subtasks));
    set("table.exec.resource.default-parallelism", Integer.toString(subtasks));
  }

  /** Reads every field of a table, which a WHERE clause may follow, and checks the rows. */
  public Reply scan(String table, Checksum expected) {
    Reply reply = copy(table, "checksum", expected.rows());
    Checks.sameRows(worker.name() + "'s scan of " + table, expected, reply.outcome().checksum());
    return reply;
  }

  public Reply copy(String from, String to, long rows) {
    String sql = "INSERT INTO " + to + " SELECT * FROM " + from;
    Reply reply = worker.run(sql);
    Checks.chained(worker.name() + "'s " + sql, rows, parallelism, reply.outcome().stages());
    return reply;
  }

  private void createTable(String name, Map<String, String> options) {
    worker.run(
        "CREATE TABLE %s (%s) WITH (%s)"
            .formatted(name, fields(schema.columns()), options(options)));
  }

  private static String fields(List<Types.NestedField> fields) {
    return fields.stream()
        .map(field -> field.name() + " " + sqlType(field.type()))
        .collect(joining(", "));
  }

  private static String sqlType(Type type) {
    return switch (type.typeId()) {
      case LONG -> "bigint";
      case INTEGER, DECIMAL, DATE, STRING -> type.toString();
      case STRUCT -> "row<" + fields(type.asStructType().fields()) + ">";
      case LIST -> "array<" + sqlType(type.asListType().elementType()) + ">";
      case MAP ->
          "map<%s, %s>"
              .formatted(
                  sqlType(type.asMapType().keyType()), sqlType(type.asMapType().valueType()));
      default -> throw new IllegalArgumentException("The benchmark does not cover type " + type);
    };
  }

  private static String options(Map<String, String> options) {
    return options.entrySet().stream()
        .map(entry -> literal(entry.getKey()) + "=" + literal(entry.getValue()))
        .collect(joining(", "));
  }

  /** Quotes text for Flink's SQL, and for DuckDB's. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}

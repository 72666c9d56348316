package dev.frazil.benchmarks.driver.workers;

import static java.util.stream.Collectors.joining;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.protocol.Reply;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** One side's Flink session, for rows of one schema. Every side is sent the same SQL. */
public final class FlinkSide implements Side {
  /** The name of the table in the worker's heap. */
  public static final String MEMORY = "in_memory";

  private final Worker worker;

  public FlinkSide(Worker worker, Schema schema) {
    this.worker = worker;
    createTable("checksum", "checksum", schema);
    createTable("no_rows", "memory", schema);
    createTable(MEMORY, "memory", schema);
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
    String options =
        properties.entrySet().stream()
            .map(entry -> literal(entry.getKey()) + "=" + literal(entry.getValue()))
            .collect(joining(", "));
    worker.run("CREATE CATALOG %s WITH ('type'='iceberg', %s)".formatted(name, options));
  }

  /** Reads every field of the table, and checks the rows. */
  public Reply scan(String table, Checksum expected) {
    Reply reply = copy(table, "checksum", expected.rows());
    Checks.sameRows(worker.name() + "'s scan of " + table, expected, reply.outcome().checksum());
    return reply;
  }

  public Reply copy(String from, String to, long rows) {
    String sql = "INSERT INTO " + to + " SELECT * FROM " + from;
    Reply reply = worker.run(sql);
    Checks.chained(worker.name() + "'s " + sql, rows, reply.outcome().stages());
    return reply;
  }

  private void createTable(String name, String connector, Schema schema) {
    String columns =
        schema.columns().stream()
            .map(column -> column.name() + " " + sqlType(column.type()))
            .collect(joining(", "));
    worker.run("CREATE TABLE %s (%s) WITH ('connector'='%s')".formatted(name, columns, connector));
  }

  private static String sqlType(Type type) {
    return switch (type.typeId()) {
      case LONG -> "bigint";
      case INTEGER, DECIMAL, DATE, STRING -> type.toString();
      default -> throw new IllegalArgumentException("The benchmark does not cover type " + type);
    };
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}

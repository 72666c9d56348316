package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.Options;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.iceberg.Table;

/**
 * One use of a table in a statement.
 *
 * @param declared the columns that the statement was checked against
 * @param given the hints, laid over the table properties that are options
 */
public record PlannedTable(
    String name,
    TableLoader loader,
    Table table,
    ResolvedSchema declared,
    Map<String, String> given,
    ReadableConfig flinkConfig) {

  public Options options() {
    return Options.of(given, flinkConfig).withTableProperties(table.properties());
  }
}

package dev.frazil.e2e;

import java.util.Map;
import java.util.stream.Collectors;

/** Statements that several tests need. */
final class Sql {
  static final String CATALOG = "lake";

  private Sql() {}

  static String createCatalog(Map<String, String> properties) {
    return properties.entrySet().stream()
        .map(entry -> "'%s' = '%s'".formatted(entry.getKey(), entry.getValue().replace("'", "''")))
        .collect(
            Collectors.joining(
                ", ", "CREATE CATALOG " + CATALOG + " WITH ('type' = 'iceberg', ", ")"));
  }

  /** Makes a temporary table of the ids from 1 on, each with some text. */
  static String createIds(long count, long rowsPerSecond) {
    return """
        CREATE TEMPORARY TABLE ids (id BIGINT, name AS 'größe ' || CAST(id AS STRING)) WITH (
          'connector' = 'datagen', 'rows-per-second' = '%d',
          'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '%d')"""
        .formatted(rowsPerSecond, count);
  }
}

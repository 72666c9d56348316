package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.sql.internal.layout.Partitioning;
import dev.frazil.flink.sql.internal.layout.Sorting;
import dev.frazil.flink.sql.internal.table.HintedTable;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/** An Iceberg table in the terms of Flink's catalog. */
final class TableDescription {
  private static final int UNKNOWN = -1;

  private TableDescription() {}

  static CatalogTable of(Table table) {
    return of(table, Map.of());
  }

  /** Adds options that do not come from the table itself. */
  static CatalogTable of(Table table, Map<String, String> more) {
    Map<String, String> options = options(table);
    options.putAll(more);
    return HintedTable.of(
        CatalogTable.newBuilder()
            .schema(schema(table))
            .comment(table.properties().get(TableOptions.COMMENT))
            .partitionKeys(Partitioning.keys(table))
            .options(options)
            .build());
  }

  /** Estimates the rows from the current snapshot's summary, which costs no IO. */
  static CatalogTableStatistics statistics(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    // A query on a table with an empty main branch is probably a query on another branch.
    Map<String, String> summary = snapshot == null ? null : snapshot.summary();
    if (summary == null || !summary.containsKey(SnapshotSummary.TOTAL_RECORDS_PROP)) {
      return CatalogTableStatistics.UNKNOWN;
    }
    long stored = PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP, 0);
    long deleted = PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_POS_DELETES_PROP, 0);
    // Position deletes outlive the files that they refer to, so they may outnumber the rows.
    long rows = Math.max(stored - deleted, stored / 2);
    return new CatalogTableStatistics(rows, UNKNOWN, UNKNOWN, UNKNOWN);
  }

  private static Schema schema(Table table) {
    org.apache.iceberg.Schema stored = table.schema();
    Schema.Builder schema = StoredColumns.describe(table);
    List<String> key =
        stored.columns().stream()
            .filter(field -> stored.identifierFieldIds().contains(field.fieldId()))
            .map(Types.NestedField::name)
            .toList();
    // Flink has no key with a nested field, and a part of a key is not unique.
    if (!key.isEmpty() && key.size() == stored.identifierFieldIds().size()) {
      schema.primaryKey(key);
    }
    return schema.build();
  }

  private static Map<String, String> options(Table table) {
    Map<String, String> options = TableOptions.shownBy(table);
    Map.of(Partitioning.KEY, Partitioning.text(table), Sorting.KEY, Sorting.text(table))
        .forEach(
            (key, text) -> {
              if (!text.isEmpty()) {
                options.put(key, text);
              }
            });
    return options;
  }
}

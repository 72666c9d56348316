package dev.frazil.flink.sql.internal.metadata;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.utils.EncodingUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What {@code FOR SYSTEM_TIME AS OF} a timestamp reads: a view of {@code table$snapshot_id_N}.
 * Flink's optimizer tells scans apart by their table's name and columns alone, so given a plain
 * table it would serve all the times that a query names from one of them.
 */
public record TimeTravel(Schema schema, String query) implements CatalogView {

  /** Returns a table as it was at a time. */
  public static CatalogBaseTable of(
      String catalog,
      ObjectPath path,
      Table table,
      long epochMillis,
      Function<Table, CatalogTable> description) {
    if (DerivedName.isDerived(table)) {
      throw new ValidationException(
          "FOR SYSTEM_TIME AS OF does not apply to %s. A metadata table takes the hint OPTIONS('as-of-timestamp'='%d')."
              .formatted(path, epochMillis));
    }
    Long snapshotId = SnapshotUtil.nullableSnapshotIdAsOfTime(table, epochMillis);
    if (snapshotId == null) {
      throw new ValidationException(
          "Table %s has no snapshot from %s or before. Its $history table lists those that it has."
              .formatted(table.name(), Instant.ofEpochMilli(epochMillis)));
    }
    Schema schema = description.apply(new PastTable(table, snapshotId)).getUnresolvedSchema();
    String name = path.getObjectName() + DerivedName.SEPARATOR + PastTable.SUFFIX + snapshotId;
    return new TimeTravel(
        schema,
        "SELECT %s FROM %s"
            .formatted(
                schema.getColumns().stream()
                    .map(column -> EncodingUtils.escapeIdentifier(column.getName()))
                    .collect(Collectors.joining(", ")),
                ObjectIdentifier.of(catalog, path.getDatabaseName(), name).asSerializableString()));
  }

  /** Flink takes only a table from a catalog's time travel, and then goes by the interface. */
  @Override
  public TableKind getTableKind() {
    return TableKind.TABLE;
  }

  @Override
  public Schema getUnresolvedSchema() {
    return schema;
  }

  @Override
  public String getOriginalQuery() {
    return query;
  }

  @Override
  public String getExpandedQuery() {
    return query;
  }

  @Override
  public Map<String, String> getOptions() {
    return Map.of();
  }

  @Override
  public String getComment() {
    return "";
  }

  @Override
  public CatalogBaseTable copy() {
    return this;
  }

  @Override
  public Optional<String> getDescription() {
    return Optional.empty();
  }

  @Override
  public Optional<String> getDetailedDescription() {
    return Optional.empty();
  }
}

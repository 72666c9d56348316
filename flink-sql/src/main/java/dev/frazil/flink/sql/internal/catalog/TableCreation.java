package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.types.IcebergTypes;
import dev.frazil.flink.sql.internal.layout.Partitioning;
import dev.frazil.flink.sql.internal.layout.Sorting;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** {@code CREATE TABLE}. */
public final class TableCreation {
  private TableCreation() {}

  static void create(Catalog catalog, TableIdentifier identifier, ResolvedCatalogTable definition) {
    TableLayout layout = layout(definition);
    Table table = layout.builder(catalog, identifier).create();
    // Properties name fields by id, and a catalog may number them in a way of its own.
    if (!table.schema().idToName().equals(layout.schema().idToName())) {
      Transaction transaction = table.newTransaction();
      StoredColumns.store(transaction, definition.getResolvedSchema());
      transaction.commitTransaction();
    }
  }

  /**
   * Checks a definition and returns its Iceberg form. A replace gives the fields other ids, so it
   * must call {@link StoredColumns#store}.
   */
  public static TableLayout layout(ResolvedCatalogTable definition) {
    Map<String, String> properties = TableOptions.toCreate(definition.getOptions());
    Schema schema = schema(definition.getResolvedSchema());
    PartitionSpec spec = Partitioning.spec(definition, schema);
    properties.remove(Partitioning.KEY);
    SortOrder order =
        Sorting.order(Objects.requireNonNullElse(properties.remove(Sorting.KEY), ""), schema);
    String location = TableOptions.takeLocation(properties);
    properties.putAll(StoredColumns.properties(definition.getResolvedSchema(), schema));
    String comment = definition.getComment();
    if (comment != null && !comment.isEmpty()) {
      properties.put(TableOptions.COMMENT, comment);
    }
    return new TableLayout(schema, spec, order, location, properties);
  }

  /** Returns the Iceberg form of physical columns, with fresh field ids. */
  static Schema toIceberg(List<Column> columns) {
    return IcebergTypes.toIceberg(
        new RowType(
            columns.stream()
                .map(
                    column ->
                        new RowType.RowField(
                            column.getName(),
                            column.getDataType().getLogicalType(),
                            column.getComment().orElse(null)))
                .toList()));
  }

  static void requireStoredColumn(ResolvedSchema definition) {
    if (definition.getColumns().stream().noneMatch(Column::isPhysical)) {
      throw new IllegalArgumentException("A table needs at least one physical column.");
    }
  }

  private static Schema schema(ResolvedSchema definition) {
    requireStoredColumn(definition);
    Schema schema = toIceberg(definition.getColumns().stream().filter(Column::isPhysical).toList());
    Set<Integer> key =
        definition.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of()).stream()
            .map(name -> schema.asStruct().field(name).fieldId())
            .collect(Collectors.toSet());
    return new Schema(schema.columns(), key);
  }
}

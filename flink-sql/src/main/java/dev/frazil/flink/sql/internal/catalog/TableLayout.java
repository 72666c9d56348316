package dev.frazil.flink.sql.internal.catalog;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** A table's definition in Iceberg's terms. */
public record TableLayout(
    Schema schema,
    PartitionSpec spec,
    SortOrder order,
    @Nullable String location,
    Map<String, String> properties) {

  /** Returns a builder that is ready to create or replace the table. */
  public Catalog.TableBuilder builder(Catalog catalog, TableIdentifier identifier) {
    // Most catalogs make a table's folder from its name.
    String path = String.join("/", identifier.namespace().levels()) + "/" + identifier.name();
    if (Stream.of(path.split("/")).anyMatch(part -> part.equals(".") || part.equals(".."))) {
      throw new IllegalArgumentException(
          "As a path, its name would lead to another folder. Choose a name without . or .. as a part.");
    }
    return catalog
        .buildTable(identifier, schema)
        .withPartitionSpec(spec)
        .withSortOrder(order)
        .withLocation(location)
        .withProperties(properties);
  }
}

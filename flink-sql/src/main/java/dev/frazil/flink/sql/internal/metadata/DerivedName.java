package dev.frazil.flink.sql.internal.metadata;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.tables.TableAddress;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Table;

/**
 * The name of a table that derives from a stored one, such as {@code orders$snapshots} or {@code
 * orders$snapshot_id_42}.
 */
public record DerivedName(ObjectPath stored, UnaryOperator<Table> derivation) {
  static final char SEPARATOR = '$';

  /** Returns nothing for a name that does not end in a dollar sign and a known suffix. */
  public static Optional<DerivedName> of(ObjectPath path) {
    String name = path.getObjectName();
    int separator = name.lastIndexOf(SEPARATOR);
    if (separator < 0 || name.substring(0, separator).isBlank()) {
      return Optional.empty();
    }
    ObjectPath stored = new ObjectPath(path.getDatabaseName(), name.substring(0, separator));
    String suffix = name.substring(separator + 1);
    MetadataTableType type = MetadataTableType.from(suffix);
    if (type != null) {
      return Optional.of(
          new DerivedName(
              stored, table -> MetadataTableUtils.createMetadataTableInstance(table, type)));
    }
    return PastTable.snapshotIdIn(suffix)
        .map(id -> new DerivedName(stored, table -> new PastTable(table, id)));
  }

  /** Returns the loader of the stored table, given that of the name under which it was found. */
  public static TableLoader storedLoader(Table table, TableLoader named) {
    if (isDerived(table) && named instanceof TableAddress.InCatalog address) {
      String name = address.name().substring(0, address.name().lastIndexOf(SEPARATOR));
      return new TableAddress.InCatalog(address.catalog(), address.namespace(), name);
    }
    return named;
  }

  /** Refuses a statement that would change a derived table. */
  public static void refuseChange(Table table) {
    if (isDerived(table)) {
      throw new UnsupportedOperationException(
          "The metadata tables and the past snapshots of a table can only be read: "
              + table.name());
    }
  }

  static boolean isDerived(Table table) {
    return table instanceof BaseMetadataTable || table instanceof PastTable;
  }
}

package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.options.IcebergProperties;
import dev.frazil.flink.sql.internal.layout.Partitioning;
import dev.frazil.flink.sql.internal.layout.Sorting;
import dev.frazil.flink.sql.internal.table.DefinitionOptions;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;

/** {@code ALTER TABLE}, as one commit. */
final class TableAlteration {
  private static final String CURRENT_SNAPSHOT_ID = DefinitionOptions.CURRENT_SNAPSHOT_ID.key();
  private static final String CHERRY_PICK_SNAPSHOT_ID =
      DefinitionOptions.CHERRY_PICK_SNAPSHOT_ID.key();

  private TableAlteration() {}

  static void commit(Table table, ResolvedCatalogTable altered, List<TableChange> changes) {
    Map<String, String> set = new HashMap<>();
    Set<String> reset = new HashSet<>();
    List<TableChange> schemaChanges = new ArrayList<>();
    List<TableDistribution> buckets = new ArrayList<>();
    for (TableChange change : changes) {
      if (change instanceof TableChange.SetOption option) {
        set.put(option.getKey(), option.getValue());
      } else if (change instanceof TableChange.ResetOption option) {
        reset.add(option.getKey());
      } else if (change instanceof TableChange.AddDistribution add) {
        buckets.add(add.getDistribution());
      } else {
        schemaChanges.add(change);
      }
    }
    TableOptions.checkStorable(set);
    TableOptions.checkRemovable(reset, table);

    Transaction transaction = table.newTransaction();
    applyCommands(transaction, set);
    if (!schemaChanges.isEmpty()) {
      TableCreation.requireStoredColumn(altered.getResolvedSchema());
      SchemaAlteration.apply(transaction, altered.getResolvedSchema(), schemaChanges);
      StoredColumns.store(transaction, altered.getResolvedSchema());
    }
    buckets.forEach(distribution -> Partitioning.addBuckets(transaction, distribution));
    take(Partitioning.KEY, set, reset).ifPresent(text -> Partitioning.change(transaction, text));
    take(Sorting.KEY, set, reset).ifPresent(text -> Sorting.change(transaction, text));
    if (!set.isEmpty() || !reset.isEmpty()) {
      UpdateProperties properties = transaction.updateProperties();
      IcebergProperties.clean(set).forEach(properties::set);
      reset.forEach(properties::remove);
      properties.commit();
    }
    transaction.commitTransaction();
  }

  /** Returns the new value of a layout option, which is blank if it is reset. */
  private static Optional<String> take(String key, Map<String, String> set, Set<String> reset) {
    return reset.remove(key) ? Optional.of("") : Optional.ofNullable(set.remove(key));
  }

  /** Carries out and removes the options that are commands, not properties. */
  private static void applyCommands(Transaction transaction, Map<String, String> set) {
    String location = TableOptions.takeLocation(set);
    String current = set.remove(CURRENT_SNAPSHOT_ID);
    String cherryPick = set.remove(CHERRY_PICK_SNAPSHOT_ID);
    if (current != null && cherryPick != null) {
      throw new IllegalArgumentException(
          "The order of %s and %s matters. Set them in two statements."
              .formatted(CURRENT_SNAPSHOT_ID, CHERRY_PICK_SNAPSHOT_ID));
    }
    if (location != null) {
      transaction.updateLocation().setLocation(location).commit();
    }
    if (current != null) {
      transaction
          .manageSnapshots()
          .setCurrentSnapshot(snapshotId(CURRENT_SNAPSHOT_ID, current))
          .commit();
    }
    if (cherryPick != null) {
      transaction
          .manageSnapshots()
          .cherrypick(snapshotId(CHERRY_PICK_SNAPSHOT_ID, cherryPick))
          .commit();
    }
  }

  private static long snapshotId(String key, String value) {
    try {
      return Long.parseLong(value.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "Option %s must be a snapshot id, got '%s'".formatted(key, value));
    }
  }
}

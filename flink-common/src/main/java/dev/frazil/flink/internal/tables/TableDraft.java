package dev.frazil.flink.internal.tables;

import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table that is to be created or replaced together with its first rows. The job's files go into
 * two folders of its own, so that a failure can remove them and nothing else.
 *
 * @param id names the folders
 * @param uuid the replaced table's; a new table has it only until it is published
 * @param setProperties all of a new table's properties, or those that a replacement changes
 */
public record TableDraft(
    String id,
    boolean replaces,
    String uuid,
    Schema schema,
    PartitionSpec spec,
    SortOrder order,
    String location,
    Map<String, String> setProperties,
    Set<String> removedProperties,
    String dataFolder,
    String metadataFolder)
    implements Serializable {
  /** Holds the id of the draft that the table was last made from. */
  private static final String ORIGIN = "frazil.created-by";

  /**
   * Takes the draft from a transaction that is never committed.
   *
   * @param replacedProperties those of the table that it replaces, if it does
   */
  public static TableDraft of(
      Transaction transaction, @Nullable Map<String, String> replacedProperties) {
    TableOperations operations = ((HasTableOperations) transaction.table()).operations();
    TableMetadata planned = operations.current();
    Map<String, String> old = replacedProperties == null ? Map.of() : replacedProperties;
    String id = UUID.randomUUID().toString();
    Map<String, String> set = new HashMap<>(planned.properties());
    set.entrySet().removeAll(old.entrySet());
    set.put(TableProperties.FORMAT_VERSION, Integer.toString(planned.formatVersion()));
    set.put(ORIGIN, id);
    Set<String> removed = new HashSet<>(old.keySet());
    removed.removeAll(planned.properties().keySet());
    String data =
        planned.property(
            TableProperties.WRITE_DATA_LOCATION,
            LocationUtil.stripTrailingSlash(planned.location()) + "/data");
    return new TableDraft(
        id,
        replacedProperties != null,
        Objects.requireNonNullElse(planned.uuid(), id),
        planned.schema(),
        planned.spec(),
        planned.sortOrder(),
        planned.location(),
        set,
        removed,
        LocationUtil.stripTrailingSlash(data) + "/" + id,
        operations.metadataFileLocation(id));
  }

  /**
   * Returns a table as this draft leaves it, before the new rows: all history, and no main branch.
   */
  TableMetadata replacing(TableMetadata old) {
    Map<String, String> properties = new HashMap<>(old.properties());
    properties.putAll(setProperties);
    return TableMetadata.buildFrom(old.buildReplacement(schema, spec, order, location, properties))
        .removeProperties(removedProperties)
        .build();
  }

  /** Returns whether files that were written by this draft's ids are right for a table. */
  boolean fits(TableMetadata table) {
    return table.schema().sameSchema(schema)
        && table.spec().equals(spec)
        && table.sortOrder().equals(order);
  }

  /** The property outlives expiry, and the snapshot outlives another replacement. */
  boolean isPublishedIn(TableMetadata table) {
    return id.equals(table.properties().get(ORIGIN))
        || table.snapshots().stream()
            .map(Snapshot::manifestListLocation)
            .anyMatch(list -> list != null && list.startsWith(metadataFolder));
  }

  /** Leaves the properties out, since they may hold secrets. */
  @Override
  public String toString() {
    return "draft " + id;
  }
}

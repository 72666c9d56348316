package dev.frazil.flink.sink.internal.table;

import java.io.Serializable;
import java.util.Objects;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;

/**
 * Tells one table from another, across renames. The name is only for messages.
 *
 * @param uuid empty for an old table that will get its UUID with its next commit
 */
public record TableIdentity(String uuid, String name) implements Serializable {
  public static TableIdentity of(Table table) {
    String uuid = ((HasTableOperations) table).operations().current().uuid();
    return new TableIdentity(Objects.requireNonNullElse(uuid, ""), table.name());
  }

  private boolean isSameTable(TableIdentity other) {
    return uuid.isEmpty() || other.uuid.isEmpty() || uuid.equals(other.uuid);
  }

  /** Refuses state that was made for another table than this one. */
  public void checkOwns(TableIdentity restored) {
    if (!isSameTable(restored)) {
      throw new IllegalStateException(
          ("The restored state belongs to table %s, but the sink writes to table %s. Point the sink"
                  + " at the first table, or give it a new uid-suffix and restore with"
                  + " --allowNonRestoredState, which drops its pending commits.")
              .formatted(restored, this));
    }
  }

  @Override
  public String toString() {
    return name + " (UUID " + uuid + ")";
  }
}

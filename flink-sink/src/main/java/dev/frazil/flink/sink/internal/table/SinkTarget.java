package dev.frazil.flink.sink.internal.table;

import dev.frazil.flink.internal.tables.TableAccess;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The table that the sink was planned for.
 *
 * @param access pinned to that table
 * @param reloadInterval how long a task may keep the table and its FileIO; null is for ever
 */
public record SinkTarget(
    TableAccess access, TableIdentity identity, @Nullable Duration reloadInterval)
    implements Serializable {
  public String name() {
    return identity.name();
  }
}

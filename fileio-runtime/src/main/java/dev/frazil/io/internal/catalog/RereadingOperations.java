package dev.frazil.io.internal.catalog;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop table's operations, which are made anew after a failed refresh. Iceberg's note a version
 * before they read it, so if that read fails they take the older metadata for the newest, and the
 * next commit erases what came between.
 */
final class RereadingOperations extends ForwardingOperations {
  private final Supplier<TableOperations> opener;
  private volatile TableOperations operations;
  private @Nullable TableMetadata last;

  RereadingOperations(Supplier<TableOperations> opener) {
    this.opener = opener;
    this.operations = opener.get();
  }

  @Override
  public TableMetadata current() {
    return read(TableOperations::current);
  }

  @Override
  public TableMetadata refresh() {
    return read(TableOperations::refresh);
  }

  private synchronized TableMetadata read(Function<TableOperations, TableMetadata> call) {
    try {
      TableMetadata metadata = call.apply(operations);
      requireSameTable(metadata);
      last = metadata;
      return metadata;
    } catch (RuntimeException | Error e) {
      operations = opener.get();
      throw e;
    }
  }

  /** New operations don't know which table the old ones had. */
  private void requireSameTable(@Nullable TableMetadata metadata) {
    if (last != null
        && (metadata == null || (last.uuid() != null && !last.uuid().equals(metadata.uuid())))) {
      throw new NoSuchTableException(
          "The table at %s has been dropped or made again, or its folder cannot be listed.",
          last.location());
    }
  }

  @Override
  protected TableOperations delegate() {
    return operations;
  }

  @Override
  public LocationProvider locationProvider() {
    TableMetadata metadata = current();
    return LocationProviders.locationsFor(metadata.location(), metadata.properties());
  }
}

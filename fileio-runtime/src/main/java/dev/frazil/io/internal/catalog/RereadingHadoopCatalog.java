package dev.frazil.io.internal.catalog;

import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;

/** Iceberg's Hadoop catalog, with tables that lose no commit after a failed refresh. */
final class RereadingHadoopCatalog extends HadoopCatalog {
  @Override
  protected TableOperations newTableOps(TableIdentifier identifier) {
    return new RereadingOperations(() -> super.newTableOps(identifier));
  }
}

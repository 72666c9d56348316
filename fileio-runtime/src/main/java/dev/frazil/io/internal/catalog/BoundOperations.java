package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Router;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table's operations with a routed FileIO, which its scans and commits then use. */
record BoundOperations(TableOperations operations, Router router) implements TableOperations {
  @Override
  public FileIO io() {
    return RoutedFileIO.bind(operations.io(), router);
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return new BoundOperations(operations.temp(uncommitted), router);
  }

  @Override
  public TableMetadata current() {
    return operations.current();
  }

  @Override
  public TableMetadata refresh() {
    return operations.refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    operations.commit(base, metadata);
  }

  @Override
  public EncryptionManager encryption() {
    return operations.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return operations.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return operations.locationProvider();
  }

  @Override
  public long newSnapshotId() {
    return operations.newSnapshotId();
  }

  @Override
  public boolean requireStrictCleanup() {
    return operations.requireStrictCleanup();
  }
}

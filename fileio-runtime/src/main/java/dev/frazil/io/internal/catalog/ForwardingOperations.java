package dev.frazil.io.internal.catalog;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Passes every call on to other operations, for wrappers that change only a few. */
public abstract class ForwardingOperations implements TableOperations {
  protected abstract TableOperations delegate();

  @Override
  public TableMetadata current() {
    return delegate().current();
  }

  @Override
  public TableMetadata refresh() {
    return delegate().refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    delegate().commit(base, metadata);
  }

  @Override
  public FileIO io() {
    return delegate().io();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return delegate().temp(uncommitted);
  }

  @Override
  public EncryptionManager encryption() {
    return delegate().encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return delegate().metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return delegate().locationProvider();
  }

  @Override
  public long newSnapshotId() {
    return delegate().newSnapshotId();
  }

  @Override
  public boolean requireStrictCleanup() {
    return delegate().requireStrictCleanup();
  }
}

package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Router;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/** A table's operations with a routed FileIO, which its scans and commits then use. */
final class BoundOperations extends ForwardingOperations {
  private final TableOperations operations;
  private final Router router;

  BoundOperations(TableOperations operations, Router router) {
    this.operations = operations;
    this.router = router;
  }

  @Override
  protected TableOperations delegate() {
    return operations;
  }

  @Override
  public FileIO io() {
    return RoutedFileIO.bind(operations.io(), router);
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return new BoundOperations(operations.temp(uncommitted), router);
  }
}

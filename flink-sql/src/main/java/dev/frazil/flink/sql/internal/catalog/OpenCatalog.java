package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.sql.internal.metadata.DerivedName;
import dev.frazil.io.IoRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.iceberg.CachingCatalog;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** A loaded Iceberg catalog, with the runtime that it needs until it is closed. */
final class OpenCatalog implements Closeable {
  private final CatalogLoader loader;
  private final IoRuntime runtime;
  private final Catalog uncached;
  private final Catalog tables;
  private final boolean cached;
  private final Databases databases;

  private OpenCatalog(CatalogLoader loader, CatalogOptions options, IoRuntime runtime) {
    long expirationMillis = options.cacheExpirationMillis();
    this.cached = options.cacheEnabled();
    this.loader = loader;
    this.runtime = runtime;
    this.uncached = loader.loadCatalog(runtime);
    this.tables = cached ? CachingCatalog.wrap(uncached, expirationMillis) : uncached;
    this.databases = new Databases(uncached, options.baseNamespace(), options.defaultDatabase());
  }

  static OpenCatalog load(String name, CatalogOptions options, ReadableConfig flinkConfig) {
    options.validate();
    CatalogLoader loader = CatalogLoader.of(name, options.all());
    IoRuntime runtime =
        IoRuntime.shared(
            IoOptions.settings(
                Options.of(Map.of(), flinkConfig).withTableProperties(options.all())));
    try {
      return new OpenCatalog(loader, options, runtime);
    } catch (RuntimeException | Error e) {
      runtime.close();
      throw e;
    }
  }

  Databases databases() {
    return databases;
  }

  Views views() {
    return new Views(uncached);
  }

  Catalog tables() {
    return tables;
  }

  TableIdentifier identifier(ObjectPath path) {
    return TableIdentifier.of(databases.namespace(path.getDatabaseName()), path.getObjectName());
  }

  TableLoader loader(ObjectPath path) {
    return TableLoader.fromCatalog(loader, identifier(path));
  }

  /**
   * Returns a table as it is now. A name that no table has may be a {@link DerivedName}.
   *
   * @throws NoSuchTableException if there is none
   */
  Table load(ObjectPath path) {
    try {
      return loadStored(path);
    } catch (NoSuchTableException e) {
      DerivedName name = DerivedName.of(path).orElseThrow(() -> e);
      return name.derivation().apply(loadStored(name.stored()));
    }
  }

  private Table loadStored(ObjectPath path) {
    TableIdentifier identifier = identifier(path);
    Table table = tables.loadTable(identifier);
    if (!cached) {
      return table;
    }
    try {
      table.refresh();
      return table;
    } catch (RuntimeException stale) {
      // Someone else may have dropped or replaced it. Any other fault shows again on loading.
      tables.invalidateTable(identifier);
      return tables.loadTable(identifier);
    }
  }

  @Override
  public void close() throws IOException {
    try (runtime) {
      if (uncached instanceof Closeable closeable) {
        closeable.close();
      }
    }
  }
}

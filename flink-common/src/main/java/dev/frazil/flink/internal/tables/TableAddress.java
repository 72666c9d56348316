package dev.frazil.flink.internal.tables;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.io.BoundCatalogs;
import dev.frazil.io.IoRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableGroup;

/** The kinds of {@link TableLoader}. */
public sealed interface TableAddress extends TableLoader {
  /** Loads the table, and hands what must be closed after its use to the owner. */
  Table load(IoRuntime runtime, Consumer<Closeable> owner);

  Map<String, String> catalogProperties();

  /** A table in a catalog. Iceberg's identifier is not serializable, so its parts are kept. */
  record InCatalog(CatalogLoader catalog, String[] namespace, String name) implements TableAddress {
    public InCatalog(CatalogLoader catalog, TableIdentifier identifier) {
      this(catalog, identifier.namespace().levels(), identifier.name());
    }

    @Override
    public Table load(IoRuntime runtime, Consumer<Closeable> owner) {
      return open(runtime, owner).loadTable(identifier());
    }

    private Catalog open(IoRuntime runtime, Consumer<Closeable> owner) {
      Catalog loaded = catalog.loadCatalog(runtime);
      if (loaded instanceof Closeable closeable) {
        owner.accept(closeable);
      }
      return loaded;
    }

    @Override
    public Map<String, String> catalogProperties() {
      return catalog.properties();
    }

    public TableIdentifier identifier() {
      return TableIdentifier.of(Namespace.of(namespace), name);
    }

    @Override
    public String toString() {
      return catalog.name() + "." + identifier();
    }
  }

  /** A table that its first commit creates or replaces. */
  record Draft(InCatalog place, TableDraft draft) implements TableAddress {
    @Override
    public Table load(IoRuntime runtime, Consumer<Closeable> owner) {
      return new BaseTable(operations(runtime, owner), place.toString());
    }

    /**
     * Deletes the files that were written for the table, unless it has them or may yet get them.
     */
    public void discard(IoRuntime runtime) throws IOException {
      try (CloseableGroup resources = new CloseableGroup()) {
        operations(runtime, resources::addCloseable).discard();
      }
    }

    private DraftOperations operations(IoRuntime runtime, Consumer<Closeable> owner) {
      return new DraftOperations(place.open(runtime, owner), place.identifier(), draft);
    }

    @Override
    public Map<String, String> catalogProperties() {
      return place.catalogProperties();
    }

    @Override
    public String toString() {
      return place.toString();
    }
  }

  /** A table that its folder alone describes. */
  record AtLocation(String location, HadoopSettings hadoop) implements TableAddress {
    public AtLocation(String location) {
      this(location, HadoopSettings.ofCluster(null));
    }

    @Override
    public Table load(IoRuntime runtime, Consumer<Closeable> owner) {
      return BoundCatalogs.loadTable(location, hadoop.configuration(), runtime);
    }

    @Override
    public Map<String, String> catalogProperties() {
      return Map.of();
    }

    @Override
    public String toString() {
      return location;
    }
  }
}

package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * The namespaces directly under a base namespace, as Flink's databases. A catalog that does not
 * keep namespaces has the default database only.
 */
record Databases(Catalog catalog, Namespace base, String defaultDatabase) {
  Namespace namespace(String database) {
    String[] levels = Arrays.copyOf(base.levels(), base.length() + 1);
    levels[base.length()] = database;
    return Namespace.of(levels);
  }

  List<String> list() {
    if (!(catalog instanceof SupportsNamespaces namespaces)) {
      return List.of(defaultDatabase);
    }
    try {
      return namespaces.listNamespaces(base).stream()
          .map(namespace -> namespace.level(namespace.length() - 1))
          .toList();
    } catch (NoSuchNamespaceException noBase) {
      return List.of();
    }
  }

  boolean exists(String database) {
    return catalog instanceof SupportsNamespaces namespaces
        ? namespaces.namespaceExists(namespace(database))
        : database.equals(defaultDatabase);
  }

  CatalogDatabase describe(String database) throws DatabaseNotExistException {
    Map<String, String> properties = new HashMap<>(properties(database));
    String comment = properties.remove(TableOptions.COMMENT);
    return new CatalogDatabaseImpl(properties, comment);
  }

  void create(String database, CatalogDatabase definition, boolean ignoreIfExists)
      throws DatabaseAlreadyExistException {
    if (ignoreIfExists && exists(database)) {
      return;
    }
    try {
      namespaces().createNamespace(namespace(database), propertiesOf(definition));
    } catch (AlreadyExistsException e) {
      if (!ignoreIfExists) {
        throw new DatabaseAlreadyExistException(catalog.name(), database, e);
      }
    }
  }

  void alter(String database, CatalogDatabase definition) throws DatabaseNotExistException {
    Map<String, String> current = properties(database);
    Map<String, String> changed = propertiesOf(definition);
    Set<String> removed = new HashSet<>(current.keySet());
    removed.removeAll(changed.keySet());
    changed.entrySet().removeAll(current.entrySet());
    if (!changed.isEmpty()) {
      namespaces().setProperties(namespace(database), changed);
    }
    if (!removed.isEmpty()) {
      namespaces().removeProperties(namespace(database), removed);
    }
  }

  /** Returns whether there was such a database. */
  boolean drop(String database, boolean cascade) throws DatabaseNotEmptyException {
    try {
      // Not every catalog that keeps views looks for them.
      if (!new Views(catalog).list(namespace(database)).isEmpty()) {
        throw new NamespaceNotEmptyException("Namespace %s has views", namespace(database));
      }
      return namespaces().dropNamespace(namespace(database));
    } catch (NoSuchNamespaceException e) {
      return false;
    } catch (NamespaceNotEmptyException e) {
      if (cascade) {
        throw new CatalogException(
            "Database %s.%s is not empty, and CASCADE is not supported. Drop its tables first."
                .formatted(catalog.name(), database),
            e);
      }
      throw new DatabaseNotEmptyException(catalog.name(), database, e);
    }
  }

  private Map<String, String> properties(String database) throws DatabaseNotExistException {
    if (!exists(database)) {
      throw new DatabaseNotExistException(catalog.name(), database);
    }
    return catalog instanceof SupportsNamespaces namespaces
        ? namespaces.loadNamespaceMetadata(namespace(database))
        : Map.of();
  }

  private static Map<String, String> propertiesOf(CatalogDatabase definition) {
    Map<String, String> properties = new HashMap<>(definition.getProperties());
    String comment = definition.getComment();
    if (comment != null && !comment.isEmpty()) {
      properties.putIfAbsent(TableOptions.COMMENT, comment);
    }
    return properties;
  }

  private SupportsNamespaces namespaces() {
    if (catalog instanceof SupportsNamespaces namespaces) {
      return namespaces;
    }
    throw new CatalogException(
        "Catalog %s has only the database %s, since %s does not manage namespaces."
            .formatted(catalog.name(), defaultDatabase, catalog.getClass().getName()));
  }
}

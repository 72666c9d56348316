package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewVersion;

/** Iceberg's views in the dialect {@code flink}. A catalog that does not keep views has none. */
record Views(Catalog catalog) {
  private static final String DIALECT = "flink";

  List<String> list(Namespace namespace) {
    return ask(views -> views.listViews(namespace)).orElse(List.of()).stream()
        .map(TableIdentifier::name)
        .toList();
  }

  boolean exists(TableIdentifier identifier) {
    return ask(views -> views.viewExists(identifier)).orElse(false);
  }

  Optional<CatalogView> describe(TableIdentifier identifier) {
    return ask(views -> views.loadView(identifier)).map(view -> describe(identifier, view));
  }

  void create(TableIdentifier identifier, ResolvedCatalogView definition) {
    try {
      builder(identifier, definition).create();
    } catch (UnsupportedOperationException e) {
      if (ask(views -> views.listViews(identifier.namespace())).isPresent()) {
        throw e;
      }
      throw new UnsupportedOperationException(
          "%s. Or use a TEMPORARY view.".formatted(e.getMessage()), e);
    }
  }

  /** Iceberg refuses this where it would drop the query of another dialect. */
  void replace(TableIdentifier identifier, ResolvedCatalogView definition) {
    builder(identifier, definition).replace();
  }

  void rename(TableIdentifier from, TableIdentifier to) {
    views().renameView(from, to);
  }

  /** Returns whether there was such a view. */
  boolean drop(TableIdentifier identifier) {
    return exists(identifier) && views().dropView(identifier);
  }

  /** Only the expanded query says which database its author meant. */
  private ViewBuilder builder(TableIdentifier identifier, ResolvedCatalogView definition) {
    TableOptions.checkStorable(definition.getOptions());
    Map<String, String> properties = new HashMap<>(definition.getOptions());
    String comment = definition.getComment();
    if (comment != null && !comment.isEmpty()) {
      properties.put(TableOptions.COMMENT, comment);
    }
    return views()
        .buildView(identifier)
        .withSchema(TableCreation.toIceberg(definition.getResolvedSchema().getColumns()))
        .withDefaultNamespace(identifier.namespace())
        .withQuery(DIALECT, definition.getExpandedQuery())
        .withProperties(properties);
  }

  private CatalogView describe(TableIdentifier identifier, View view) {
    SQLViewRepresentation query = view.sqlFor(DIALECT);
    if (query == null || !query.dialect().equalsIgnoreCase(DIALECT)) {
      throw new CatalogException(
          "View %s has no query in the dialect %s, and another dialect's may mean something else to Flink. Create a view of your own."
              .formatted(view.name(), DIALECT));
    }
    // Flink looks the names in a view's query up in the view's own database.
    ViewVersion version = view.currentVersion();
    String home = Objects.requireNonNullElse(version.defaultCatalog(), catalog.name());
    Namespace namespace = version.defaultNamespace();
    if (!home.equals(catalog.name())
        || !(namespace.isEmpty() || namespace.equals(identifier.namespace()))) {
      throw new CatalogException(
          "View %s looks names up in %s.%s, but Flink would do so in the view's own database. Create a view of your own."
              .formatted(view.name(), home, namespace));
    }
    Schema.Builder schema = Schema.newBuilder();
    for (Types.NestedField field : view.schema().columns()) {
      schema.column(field.name(), DataTypes.of(FlinkTypes.toFlink(field)));
    }
    return CatalogView.of(
        schema.build(),
        view.properties().get(TableOptions.COMMENT),
        query.sql(),
        query.sql(),
        Map.of());
  }

  /**
   * A JDBC catalog is a view catalog by its class even where its schema has no room for views, and
   * a user who may not see views must still be able to use tables.
   */
  private <T> Optional<T> ask(Function<ViewCatalog, T> question) {
    try {
      return Optional.of(question.apply(views()));
    } catch (UnsupportedOperationException
        | ForbiddenException
        | NoSuchViewException
        | NoSuchNamespaceException none) {
      return Optional.empty();
    }
  }

  private ViewCatalog views() {
    if (catalog instanceof ViewCatalog views) {
      return views;
    }
    throw new UnsupportedOperationException("This kind of catalog does not keep views");
  }
}

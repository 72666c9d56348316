package dev.frazil.io.internal.catalog;

import static org.apache.iceberg.CatalogProperties.CATALOG_IMPL;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_GLUE;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_HADOOP;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_HIVE;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_JDBC;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_NESSIE;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_REST;
import static org.apache.iceberg.CatalogUtil.ICEBERG_CATALOG_TYPE;

import dev.frazil.io.internal.request.Remedies;
import dev.frazil.io.internal.routing.IoImplRoute;
import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.CallerClassLoader;
import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.storage.Classes;
import dev.frazil.io.internal.storage.Hadoop;
import dev.frazil.io.internal.storage.SchemeFileIO;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.jspecify.annotations.Nullable;

/** Builds each kind of catalog by the route that binds all of its FileIOs. */
public final class CatalogLoader {
  private static final Map<String, String> TYPES =
      Map.of(
          "jdbc", ICEBERG_CATALOG_JDBC,
          "rest", ICEBERG_CATALOG_REST,
          "hadoop", ICEBERG_CATALOG_HADOOP,
          "hive", ICEBERG_CATALOG_HIVE,
          "glue", ICEBERG_CATALOG_GLUE,
          "nessie", ICEBERG_CATALOG_NESSIE,
          "bigquery", CatalogUtil.ICEBERG_CATALOG_BIGQUERY);

  private final String name;
  private final Map<String, String> properties;
  private final @Nullable Object hadoopConf;
  private final Router router;

  private CatalogLoader(
      String name, Map<String, String> properties, @Nullable Object hadoopConf, Router router) {
    this.name = name;
    this.properties = new HashMap<>(properties);
    this.hadoopConf = hadoopConf;
    this.router = router;
  }

  public static Catalog load(
      String name, Map<String, String> properties, @Nullable Object hadoopConf, Router router) {
    return CallerClassLoader.call(new CatalogLoader(name, properties, hadoopConf, router)::load);
  }

  private Catalog load() {
    String impl = implementation();
    if (!impl.equals(ICEBERG_CATALOG_REST) && !impl.equals(ICEBERG_CATALOG_GLUE)) {
      properties.put(SchemeFileIO.HADOOP_FIRST, "true");
    }
    try {
      return switch (impl) {
        case ICEBERG_CATALOG_JDBC -> jdbc();
        case ICEBERG_CATALOG_REST -> rest();
        default -> byIoImpl(impl);
      };
    } catch (NoClassDefFoundError e) {
      throw refused(
          "%s needs the missing class %s. %s"
              .formatted(impl, e.getMessage(), Classes.remedy(impl, e)),
          e);
    }
  }

  private String implementation() {
    String type = properties.get(ICEBERG_CATALOG_TYPE);
    String impl = properties.get(CATALOG_IMPL);
    if (impl != null && type != null) {
      throw refused(
          "set its type (%s) or catalog-impl (%s), not both.".formatted(type, impl), null);
    }
    if (impl == null) {
      impl = type == null ? ICEBERG_CATALOG_HIVE : TYPES.get(type.toLowerCase(Locale.ROOT));
    }
    if (impl == null) {
      throw refused(
          "the type '%s' is unknown. Use one of %s, or catalog-impl."
              .formatted(type, new TreeSet<>(TYPES.keySet())),
          null);
    }
    return impl;
  }

  private Catalog jdbc() {
    String uri = required(CatalogProperties.URI);
    required(CatalogProperties.WAREHOUSE_LOCATION);
    RoutedFileIO io = RoutedFileIO.load(properties, hadoopConf, router);
    // A wrong setting should fail here, not at the first use.
    io.backend();
    try {
      JdbcConnections connections = new JdbcConnections(name, uri, properties);
      JdbcCatalog catalog = new JdbcCatalog(ignored -> io, ignored -> connections, true);
      initializeOrClose(catalog, connections);
      return catalog;
    } catch (RuntimeException e) {
      io.close();
      throw e;
    }
  }

  /** A REST server may override {@code io-impl}, so only the session's builder sees every IO. */
  private Catalog rest() {
    String uri = required(CatalogProperties.URI);
    RESTCatalog catalog =
        new RESTCatalog() {
          @Override
          protected RESTSessionCatalog newSessionCatalog(
              Function<Map<String, String>, RESTClient> clients) {
            return new RESTSessionCatalog(
                clients, (session, merged) -> RoutedFileIO.load(merged, hadoopConf, router));
          }
        };
    if (hadoopConf != null) {
      catalog.setConf(hadoopConf);
    }
    try {
      initializeOrClose(catalog, catalog);
    } catch (RESTException e) {
      throw RestFailures.explain(name, uri, e);
    }
    return catalog;
  }

  private void initializeOrClose(Catalog catalog, AutoCloseable resources) {
    try {
      catalog.initialize(name, properties);
    } catch (RuntimeException e) {
      try {
        resources.close();
      } catch (Exception closing) {
        e.addSuppressed(closing);
      }
      throw e;
    }
  }

  private Catalog byIoImpl(String impl) {
    if (!Hadoop.isPresent()
        && (impl.equals(ICEBERG_CATALOG_HADOOP) || impl.equals(ICEBERG_CATALOG_HIVE))) {
      throw refused(
          "%s needs Hadoop. %s Catalogs of type jdbc and rest work without it."
              .formatted(impl, Hadoop.REMEDY),
          null);
    }
    Class<?> type =
        Classes.find(impl)
            .orElseThrow(
                () ->
                    refused(
                        "%s is not on the class path. %s".formatted(impl, Classes.remedy(impl)),
                        null));
    if (!Catalog.class.isAssignableFrom(type)) {
      throw refused(
          "catalog-impl must name an Iceberg Catalog, but %s is none.".formatted(impl), null);
    }
    Class<?> chosen = impl.equals(ICEBERG_CATALOG_HADOOP) ? RereadingHadoopCatalog.class : type;
    Catalog catalog = Classes.instantiate(chosen.asSubclass(Catalog.class));
    CatalogUtil.configureHadoopConf(catalog, Hadoop.orDefault(hadoopConf));
    Map<String, String> routed = IoImplRoute.lay(properties, router);
    boolean followed = IoImplRoute.isFollowedBy(() -> catalog.initialize(name, routed));
    // Glue follows the route later, once for each table.
    return followed || TYPES.containsValue(impl) ? catalog : RebindingCatalog.wrap(catalog, router);
  }

  private String required(String key) {
    String value = properties.get(key);
    if (value == null || value.isBlank()) {
      throw refused("the property '%s' is missing.".formatted(key), null);
    }
    return value;
  }

  private IllegalArgumentException refused(String reason, @Nullable Throwable cause) {
    IllegalArgumentException refusal =
        new IllegalArgumentException("Cannot load catalog %s: %s".formatted(name, reason));
    return cause == null ? refusal : Remedies.inPlaceOf(cause, refusal);
  }
}

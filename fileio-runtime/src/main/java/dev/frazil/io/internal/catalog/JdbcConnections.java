package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.request.Remedies;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC catalog's connections. Unlike DriverManager it finds a driver in the job's own jars, and
 * its errors leave out the URI, which often holds a password.
 */
final class JdbcConnections extends JdbcClientPool {
  private static final Pattern KIND = Pattern.compile("jdbc:[\\w-]+:");
  private static final int MOST_BROKEN_DRIVERS = 100;

  private final String catalog;
  private final String uri;
  private final Map<String, String> settings;
  private final Driver driver;

  JdbcConnections(String catalog, String uri, Map<String, String> properties) {
    super(uri, properties);
    this.catalog = catalog;
    this.uri = uri;
    this.settings = PropertyUtil.propertiesWithPrefix(properties, JdbcCatalog.PROPERTY_PREFIX);
    this.driver = driver(catalog, uri);
  }

  @Override
  protected Connection newClient() {
    Properties connectionProperties = new Properties();
    connectionProperties.putAll(settings);
    try {
      Connection connection = driver.connect(uri, connectionProperties);
      if (connection == null) {
        throw new SQLException("The driver does not accept the uri.");
      }
      return connection;
    } catch (SQLException e) {
      String reason = String.valueOf(e.getMessage()).replace(uri, "<uri>");
      SQLException cause =
          reason.equals(e.getMessage()) ? e : new SQLException(reason, e.getSQLState());
      throw Remedies.inPlaceOf(
          cause,
          new UncheckedSQLException(
              "Catalog %s cannot connect to its database. Check that it is running, and check uri,"
                  + " jdbc.user and jdbc.password. The driver said: %s",
              catalog, reason));
    }
  }

  private static Driver driver(String catalog, String uri) {
    Matcher kind = KIND.matcher(uri);
    if (!kind.lookingAt()) {
      throw new IllegalArgumentException(
          "Cannot load catalog %s: its uri must start like jdbc:postgresql: or jdbc:sqlite:."
              .formatted(catalog));
    }
    try {
      return DriverManager.getDriver(uri);
    } catch (SQLException notRegistered) {
      Driver found = search(uri, Thread.currentThread().getContextClassLoader());
      found = found != null ? found : search(uri, JdbcConnections.class.getClassLoader());
      if (found == null) {
        throw new IllegalArgumentException(
            ("Cannot load catalog %s: no JDBC driver accepts its uri, which starts with %s. Add"
                    + " the database's driver jar to Flink's lib folder.")
                .formatted(catalog, kind.group()));
      }
      return found;
    }
  }

  private static @Nullable Driver search(String uri, ClassLoader loader) {
    Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator();
    for (int broken = 0; broken < MOST_BROKEN_DRIVERS; ) {
      try {
        if (!drivers.hasNext()) {
          break;
        }
        Driver driver = drivers.next();
        if (driver.acceptsURL(uri)) {
          return driver;
        }
      } catch (SQLException | ServiceConfigurationError e) {
        // Another database's broken driver must not hide this one's.
        broken++;
      }
    }
    return null;
  }
}

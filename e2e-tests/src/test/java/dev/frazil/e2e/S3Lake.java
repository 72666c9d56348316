package dev.frazil.e2e;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.s3.S3Server;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A REST catalog with the database {@code db}, on a bucket of its own. Flink reaches the bucket
 * through the proxy; the catalog and the test reach it directly.
 */
record S3Lake(RestCatalogServer rest, FaultProxy proxy) implements AutoCloseable {
  static S3Lake start(Path folder) {
    S3Server s3 = S3Server.shared();
    Map<String, String> backend = s3.properties();
    backend.put("warehouse", s3.newBucket());
    RestCatalogServer rest = RestCatalogServer.start(folder, backend);
    rest.backend().createNamespace(Namespace.of("db"));
    return new S3Lake(rest, s3.newProxy());
  }

  /** Returns the options that a user would give: no FileIO is named. */
  Map<String, String> catalogOptions() {
    Map<String, String> options = rest.properties();
    options.putAll(S3Server.shared().properties(proxy));
    options.remove("io-impl");
    options.remove("catalog-impl");
    options.put("catalog-type", "rest");
    // The AWS client's own pauses start at two seconds.
    options.put("s3.retry.min-wait-ms", "10");
    options.put("s3.retry.max-wait-ms", "50");
    return options;
  }

  Table createTable(String name) {
    return rest.backend().createTable(TableIdentifier.of("db", name), Ids.SCHEMA);
  }

  @Override
  public void close() {
    proxy.close();
    rest.close();
  }
}

package dev.frazil.testing.catalog;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ImmutableLoadCredentialsResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg REST catalog on a loopback port: Iceberg's own adapter over a SQLite catalog. It
 * serves one request at a time, so a commit that it acknowledges is never lost.
 */
public final class RestCatalogServer implements AutoCloseable {
  /** The secret behind {@link #requireTokens}, for tests that look for leaks of it. */
  public static final String CLIENT_SECRET = "rest-client-secret";

  static final String CREDENTIAL = "client:" + CLIENT_SECRET;

  static {
    // Without it, each reply waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final JdbcCatalog backend;
  private final RESTCatalogAdapter adapter;
  private final ExecutorService threads;
  private final HttpServer server;
  private final Queue<CommitFault> faults = new ConcurrentLinkedQueue<>();
  private volatile @Nullable OAuthTokens tokens;
  private volatile @Nullable Supplier<Map<String, String>> storageCredentials;

  private RestCatalogServer(JdbcCatalog backend) throws IOException {
    this.backend = backend;
    this.adapter = new RESTCatalogAdapter(backend);
    this.threads = Executors.newCachedThreadPool(task -> new Thread(task, "rest-catalog"));
    this.server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
  }

  /** Starts a catalog that keeps its database and its warehouse in the folder. */
  public static RestCatalogServer start(Path folder) {
    return start(folder, Map.of());
  }

  /**
   * Starts a catalog whose own {@code warehouse}, {@code io-impl} and so on are given. Clients are
   * told none of them.
   */
  public static RestCatalogServer start(Path folder, Map<String, String> backendProperties) {
    Map<String, String> properties = new HashMap<>(backendProperties);
    // Clients look for a view of the same name before they replace a table.
    properties.put("jdbc.schema-version", "V1");
    try {
      RestCatalogServer catalog =
          new RestCatalogServer(SqliteCatalogs.open("rest", folder, properties));
      catalog.server.createContext("/", catalog::serve);
      catalog.server.setExecutor(catalog.threads);
      catalog.server.start();
      return catalog;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns a new, changeable map of what a client needs to connect. It names no FileIO. */
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    properties.put(CatalogProperties.CATALOG_IMPL, RESTCatalog.class.getName());
    properties.put(CatalogProperties.URI, uri());
    if (tokens != null) {
      properties.put(OAuth2Properties.CREDENTIAL, CREDENTIAL);
      properties.put(OAuth2Properties.OAUTH2_SERVER_URI, uri() + "/" + OAuthTokens.PATH);
    }
    return properties;
  }

  /** Returns the catalog behind the server: the same tables, with no faults and no tokens. */
  public JdbcCatalog backend() {
    return backend;
  }

  /** Applies the next commit of a snapshot that can land, and answers it with a 504. */
  public CommitFault loseNextCommitReply() {
    return expect(CommitFault.Kind.LOSE_REPLY);
  }

  /** Answers the next commit of a snapshot with a 504, and keeps it for a later apply. */
  public CommitFault holdNextCommit() {
    return expect(CommitFault.Kind.HOLD);
  }

  /** Answers the next commit of a snapshot with a conflict, and drops it. */
  public CommitFault rejectNextCommit() {
    return expect(CommitFault.Kind.REJECT);
  }

  /** Refuses requests without a live token. Call it before {@link #properties}. */
  public RestCatalogServer requireTokens(Duration lifetime) {
    tokens = new OAuthTokens(lifetime);
    return this;
  }

  /** Sends these S3 properties as a credential with each table, and again on each refresh. */
  public RestCatalogServer vendCredentials(Supplier<Map<String, String>> credentials) {
    storageCredentials = credentials;
    return this;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    backend.close();
  }

  private CommitFault expect(CommitFault.Kind kind) {
    CommitFault fault = new CommitFault(kind);
    faults.add(fault);
    return fault;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      RestReply reply;
      try {
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        reply = answer(RestCall.read(exchange), authorization);
      } catch (RuntimeException e) {
        reply = RestReply.error(500, e.getClass().getSimpleName(), e.toString());
      }
      RestCall.write(reply, exchange);
    }
  }

  private RestReply answer(RestCall call, @Nullable String authorization) {
    OAuthTokens issuer = tokens;
    if (issuer != null && call.path().equals(OAuthTokens.PATH)) {
      return issuer.issue(call.query(), authorization);
    }
    if (issuer != null && !issuer.accepts(authorization)) {
      return RestReply.error(401, "NotAuthorizedException", "The token is missing or has expired");
    }
    Supplier<Map<String, String>> credentials = storageCredentials;
    if (credentials != null && call.asksForCredentials()) {
      return RestReply.ok(
          ImmutableLoadCredentialsResponse.builder().addCredentials(vend(credentials)).build());
    }
    RestReply reply = call.addsSnapshot() ? commit(call) : forward(call);
    if (credentials != null && reply.body() instanceof LoadTableResponse table) {
      return RestReply.ok(
          LoadTableResponse.builder()
              .withTableMetadata(table.tableMetadata())
              .addConfig("client.refresh-credentials-endpoint", call.tablePath() + "/credentials")
              .addCredential(vend(credentials))
              .build());
    }
    return reply;
  }

  private synchronized RestReply commit(RestCall call) {
    CommitFault fault = faults.peek();
    if (fault == null) {
      return forward(call);
    }
    RestReply reply = fault.meet(() -> forward(call));
    if (fault.happened()) {
      faults.remove();
    }
    return reply;
  }

  private synchronized RestReply forward(RestCall call) {
    return call.sendTo(adapter);
  }

  private static Credential vend(Supplier<Map<String, String>> credentials) {
    return ImmutableCredential.builder().prefix("s3").config(credentials.get()).build();
  }
}
